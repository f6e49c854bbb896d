package timeline

import (
	"strconv"

	"github.com/loopbook/loopbook/tutorial/internal/story"
)

func markClass(m story.Mark) string {
	class := [...]string{
		story.Printed: "m", story.Noted: "N", story.Replayed: "N i", story.Repeated: "X b", story.Moved: "N", story.Problem: "X b", story.More: "M",
	}[m.Kind]
	if m.Differs {
		class += " b"
	}
	return class
}

func pinWidth(m story.Mark) int {
	if m.Kind == story.Printed {
		return max(18, 4+7*len(strconv.Itoa(m.Number)))
	}
	return 18
}

// drawPin draws a printed line's number in a disc, and a note as a square. A
// note whose text is listed elsewhere is lettered, to find it by.
func drawPin(c *canvas, m story.Mark, x, y int, outlined, lettered bool) {
	if m.IsNote() || m.Kind == story.Moved && lettered {
		box, ink := noteClasses(m.Kind)
		c.rect("B", x-9, y-9, 18, 18, 3)
		if !lettered {
			c.rect(box, x-5, y-5, 10, 10, 1)
			return
		}
		c.rect(box, x-7, y-7, 14, 14, 2)
		c.text(ink+" b c", x, y+4, string(rune('a'+(m.Number-1)%26)))
		return
	}
	if m.Kind == story.Moved && !lettered {
		c.circle("B", x, y, 7)
		c.circle("N", x, y, 4)
		return
	}
	disc := "B"
	if outlined {
		disc = "O"
	}
	c.rect(disc, x-pinWidth(m)/2, y-9, pinWidth(m), 18, 9)
	switch m.Kind {
	case story.Problem:
		c.text("X b c", x, y+5, "!")
	case story.More:
		c.text("b c", x, y+4, "+")
	default:
		c.text("b c", x, y+4, strconv.Itoa(m.Number))
	}
}

func noteClasses(kind story.MarkKind) (box, ink string) {
	switch kind {
	case story.Replayed:
		return "H", "N"
	case story.Repeated:
		return "X", "B"
	default:
		return "N", "B"
	}
}

func drawAlarm(c *canvas, x, y int) {
	c.circle("O", x, y, 6)
	c.path("", x, y-3, "v3h2.5")
}

func drawOutcome(c *canvas, outcome story.Outcome, x, y int) {
	switch outcome {
	case story.Finished:
		c.path("", x-4, y, "l3 4 5-8")
	case story.Failed:
		c.path("K", x-3, y-4, "l7 8m0-8l-7 8")
	case story.Cancelled:
		c.circle("D", x+1, y, 5)
		c.path("K", x-2, y+3, "l6-6")
	default:
	}
}
