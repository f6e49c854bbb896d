package timeline

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// drawFooter draws what stands below a story's lanes, and returns where that ends.
func (l *layout) drawFooter(c *canvas) int {
	y := l.bottom() + 2
	if !l.labelled() {
		y = l.drawMarkList(c, y+4)
	}
	paragraph := func(class, text string, cellWidth int) {
		for _, line := range phrase.Wrap(text, (l.width-2*margin)*10/cellWidth) {
			y += rowHeight
			c.text(class, margin, y-4, line)
		}
	}
	if l.Bad {
		paragraph("X b", l.Ending, 76)
	}
	paragraph("b", l.Verdict, 76)
	paragraph("M", l.Caveat, plainCell)
	for _, text := range l.LeftOut {
		paragraph("M", text, plainCell)
	}
	return y
}

// drawMarkList lists the marks that had no room at their pins.
func (l *layout) drawMarkList(c *canvas, top int) (bottom int) {
	var marks []story.Mark
	widest := 0
	for _, step := range l.Steps {
		for _, m := range step.Marks {
			marks = append(marks, m)
			widest = max(widest, monoWidth(m.Text)+40)
		}
	}
	if len(marks) == 0 {
		return top
	}
	const fewRows, manyRows, lineHeight = 4, 12, 21
	room := l.width - 2*margin
	columns := max(1, room/widest, (len(marks)+manyRows-1)/manyRows)
	rows := max(min(len(marks), fewRows), (len(marks)+columns-1)/columns)
	width := min(widest+10, room/((len(marks)+rows-1)/rows))
	for i, m := range marks {
		x, y := margin+i/rows*width, top+i%rows*lineHeight+lineHeight/2
		if m.Differs {
			c.rect("D", x-3, y-11, width-4, 22, 11)
		}
		drawPin(c, m, x+10, y, true, true)
		c.text(markClass(m), x+26, y+4, phrase.Clip(m.Text, max(4, (width-30)*10/79)))
	}
	return top + rows*lineHeight + 2
}
