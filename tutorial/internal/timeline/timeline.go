// Package timeline draws stories as one SVG image, on two axes.
//
// On the first, by order, each task has a lane and each step a column. A turn that
// takes no time still gets its column, and the turns of one instant share a shaded
// panel with the clock above it. On the second, which all the stories share, the
// same lanes are drawn small and in proportion to time.
package timeline

import (
	"fmt"
	"html"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// TextSize is the size of all text, in the image's own pixels.
const TextSize = 13

// The widths that an image aims for.
const (
	fullWidth   = 59 * TextSize // a slide's, when the text is as large as its prose
	leastWidth  = 600           // what the legend and the time axis need
	leastBeside = 250
)

// An Image is a timeline, with what the stepper needs to point into it.
type Image struct {
	Width, Height int
	Description   string
	Runs          []Run // by story
	body          string
}

// A Run is where one story is drawn.
type Run struct {
	Frame   Box   // around its lanes
	ByOrder []Box // each step's column
	ByTime  []Box // each step's place on the time axis; none if no time passes
}

// A Box is a left, a top, a width and a height.
type Box [4]int

// Draw draws stories, beside each other if there is room.
func Draw(stories ...*story.Story) Image {
	layouts, beside := arrange(stories)
	image := Image{Width: leastWidth, Description: story.Describe(stories...)}
	for _, l := range layouts {
		image.Width = max(image.Width, l.width)
	}
	var c canvas
	var x, y int
	for _, l := range layouts {
		if !beside {
			l.width, y = image.Width, image.Height
		}
		run, height := l.draw(&c, x, y)
		image.Runs, image.Height = append(image.Runs, run), max(image.Height, y+height)
		if beside {
			x += l.width
			image.Width = max(image.Width, x)
		}
	}
	axis := newTimeAxis(layouts, image.Height, image.Width)
	for i, l := range layouts {
		image.Runs[i].ByTime = axis.drawRun(&c, l.Story)
	}
	image.Height = drawLegend(&c, stories, axis.drawRuler(&c)+15, image.Width) + 11
	image.body = c.String()
	return image
}

// draw draws a story with its corner at x, y.
func (l *layout) draw(c *canvas, x, y int) (run Run, height int) {
	fmt.Fprintf(c, `<g transform="translate(%d %d)">`, x, y)
	if l.Title != "" {
		c.text("b", margin, 20, phrase.Clip(l.Title, (l.width-2*margin)/8))
	}
	run.Frame = Box{x, y, l.width, l.bottom()}
	for _, b := range l.bands {
		b.draw(c)
		for _, column := range b.columns {
			run.ByOrder = append(run.ByOrder, Box{x + column.x - 4, y + b.top, column.width + l.gap, b.bottom - b.top})
		}
	}
	height = l.drawFooter(c)
	c.WriteString(`</g>`)
	return run, height
}

// A Theme is where an image gets its colours from.
type Theme string

const (
	// Inherited is for an image inside a page. It has the colour of the text around it.
	Inherited Theme = `svg{--b:var(--jp-layout-color0,Canvas)}`
	// Light is for a page of which nothing is known. It is legible on any, because
	// it paints its own background.
	Light Theme = `svg{--b:#fff;color:#1c2430}`
	// Declared is for an img in a page that declares its color-scheme, as JupyterLab
	// does. In any other it would follow the operating system.
	Declared = Light + `@media(prefers-color-scheme:dark){svg{--b:#111;color:#e9edf2}}`
)

// SVG returns the image as a document.
func (image Image) SVG(theme Theme) string {
	const prose = 14 // pixels, in JupyterLab and its exports
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" role="img" aria-label="%s">`+
		`<style>%s%s</style><rect class="B" width="%[3]d" height="%[4]d" rx="6"/>%[8]s</svg>`,
		image.Width*prose/TextSize, image.Height*prose/TextSize, image.Width, image.Height,
		html.EscapeString(image.Description), theme, style, image.body)
}
