// Package timeline draws a story as an SVG image: a lane a task, a column a step.
//
// The axis is order, not time. A turn that takes no time still gets a column,
// and the turns of one instant share a shaded panel with the clock above it.
package timeline

import (
	"fmt"
	"math"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// The widths that an image aims for.
const (
	fullWidth   = 900  // a notebook's column
	besideWidth = 1000 // of several together, which may be scaled down a little
	leastWidth  = 600  // what the legend and the stepper need
	leastBeside = 320
)

// An Image is a timeline, with what the stepper needs to point into it.
type Image struct {
	SVG           string
	Width, Height int
	Share         float64  // of the page's width, in per cent
	Boxes         [][4]int // each step's left, top, width and height
}

// Draw draws stories. Several stand next to each other, each above its output,
// or if they are too wide for that, above each other.
func Draw(stories ...*story.Story) []Image {
	images := make([]Image, len(stories))
	if layouts, total := beside(stories); layouts != nil {
		height := 0
		for _, l := range layouts {
			height = max(height, l.draw(0).Height)
		}
		for i, l := range layouts {
			images[i] = l.draw(height)
			images[i].Share = float64(999*l.width/total) / 10
		}
		return images
	}
	for i, s := range stories {
		l := acrossPage(s)
		l.width = max(l.width, leastWidth)
		images[i] = l.draw(0)
		images[i].Share = 100
	}
	return images
}

// beside lays stories out to share the page, or returns nil if they cannot.
func beside(stories []*story.Story) (layouts []*layout, total int) {
	if len(stories) < 2 {
		return nil, 0
	}
	for _, d := range listedDensities {
		widths := make([]int, len(stories))
		total = 0
		for i, s := range stories {
			widths[i] = max(inOneBand(s, math.MaxInt, []density{d}).width, leastBeside, fullWidth*9/10/len(stories))
			total += widths[i]
		}
		if total > besideWidth {
			continue
		}
		bottom := 0
		for i, s := range stories {
			l := inOneBand(s, widths[i], listedDensities[:]) // a small one may have room to spare
			l.width, layouts, bottom = widths[i], append(layouts, l), max(bottom, l.bottom())
		}
		for _, l := range layouts {
			l.bands[0].bottom = bottom
		}
		return layouts, total
	}
	return nil, 0
}

func (l *layout) draw(leastHeight int) Image {
	var c canvas
	if l.Title != "" {
		c.text("b t", margin, 20, phrase.Clip(l.Title, (l.width-2*margin)/9))
	}
	image := Image{Width: l.width}
	for _, b := range l.bands {
		b.draw(&c)
		for _, column := range b.columns {
			image.Boxes = append(image.Boxes, [4]int{column.x - 4, b.top, column.width + l.gap, b.bottom - b.top})
		}
	}
	image.Height = max(l.drawFooter(&c), leastHeight)
	image.SVG = fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d">`+
		`<style>%[3]s</style><rect class="B" width="%[1]d" height="%[2]d" rx="6"/>%[4]s</svg>`, l.width, image.Height, style, c.String())
	return image
}
