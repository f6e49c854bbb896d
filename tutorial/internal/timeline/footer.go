package timeline

import (
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// drawFooter draws all that stands below the lanes, and returns the image's height.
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
		paragraph("X b", l.Ending, 72)
	}
	paragraph("b", l.Verdict, 72)
	for _, text := range l.LeftOut {
		paragraph("M s", text, 62)
	}
	return l.drawLegend(c, y+12) + 11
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

// A key explains one symbol, if some step uses it.
type key struct {
	name  string
	width int
	used  func(story.Step) bool
	draw  func(c *canvas, x, y int)
}

func keys() []key {
	anyTrack := func(is func(story.Track) bool) func(story.Step) bool {
		return func(s story.Step) bool { return slices.ContainsFunc(s.Tracks, is) }
	}
	state := func(state story.State) func(story.Step) bool {
		return anyTrack(func(t story.Track) bool { return t.State == state })
	}
	note := func(name string, kind story.MarkKind) key {
		box, _ := noteClasses(kind)
		used := func(s story.Step) bool {
			return slices.ContainsFunc(s.Marks, func(m story.Mark) bool { return m.Kind == kind })
		}
		return key{name, 10, used, func(c *canvas, x, y int) { c.rect(box, x, y-5, 10, 10, 1) }}
	}
	arrow := func(name, class string, cancels bool) key {
		used := func(s story.Step) bool {
			return slices.ContainsFunc(s.Wakes, func(w story.Wake) bool { return w.Cancels == cancels })
		}
		return key{name, 8, used, func(c *canvas, x, y int) { c.path(class, x+4, y-6, "v12m-3-5l3 5 3-5") }}
	}
	outcome := func(name string, o story.Outcome) key {
		return key{name, 10, func(s story.Step) bool { return s.Outcome == o }, func(c *canvas, x, y int) { drawOutcome(c, o, x+5, y) }}
	}
	return []key{
		{"running", 12, state(story.Running), func(c *canvas, x, y int) { c.rect("R", x, y-6, 12, 12, 3) }},
		{"blocking", 12, func(s story.Step) bool { return s.Blocked > 0 }, func(c *canvas, x, y int) {
			c.rect("X", x, y-6, 12, 12, 3)
			c.path("E", x+3, y+6, "l6-12")
		}},
		{"ready", 16, state(story.Running), func(c *canvas, x, y int) { c.rect("Y", x, y-4, 16, 8, 2) }},
		{"waiting", 17, state(story.Waiting), func(c *canvas, x, y int) { c.path("W", x, y, "h16") }},
		{"many turns", 17, state(story.Spinning), func(c *canvas, x, y int) { c.path("S", x, y, "h17") }},
		arrow("starts or wakes", "", false), arrow("cancels", "K", true),
		{"timer", 12, anyTrack(func(t story.Track) bool { return t.Alarm }), func(c *canvas, x, y int) { drawAlarm(c, x+6, y) }},
		note("replayed", story.Replayed), note("run again", story.Repeated),
		outcome("done", story.Finished), outcome("failed", story.Failed), outcome("cancelled", story.Cancelled),
	}
}

// drawLegend returns the middle of its last row.
func (l *layout) drawLegend(c *canvas, y int) int {
	x := margin
	for _, k := range keys() {
		if !slices.ContainsFunc(l.Steps, k.used) {
			continue
		}
		width := k.width + 4 + smallWidth(k.name)
		if x+width > l.width {
			x, y = margin, y+rowHeight
		}
		k.draw(c, x, y)
		c.text("M s", x+k.width+4, y+4, k.name)
		x += width + 11
	}
	return y
}
