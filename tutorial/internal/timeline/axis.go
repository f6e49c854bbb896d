package timeline

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// A timeAxis draws runs in proportion to time, one above the other, over one ruler.
type timeAxis struct {
	span        time.Duration // of the longest run; with none, nothing is drawn
	left, width int
	y           int // where the next part goes
	named       bool
}

func newTimeAxis(layouts []*layout, top, right int) *timeAxis {
	a := &timeAxis{y: top, named: len(layouts) > 1}
	endLabel := 0
	for _, l := range layouts {
		a.span, endLabel = max(a.span, l.Duration), max(endLabel, boldWidth(story.Time(l.Duration)))
		if a.left = max(a.left, l.left); a.named {
			a.left = max(a.left, boldWidth(runName(l.Story))+2*margin)
		}
	}
	a.width = right - a.left - endLabel - 2*margin
	return a
}

func runName(s *story.Story) string { return phrase.ClipMiddle(s.Title, nameCells) }

func (a *timeAxis) x(t time.Duration) int {
	return a.left + int(float64(a.width)*float64(t)/float64(a.span))
}

// drawRun draws a story's lanes small, and returns each step's place.
func (a *timeAxis) drawRun(c *canvas, s *story.Story) (boxes []Box) {
	if a.span == 0 {
		return nil
	}
	pitch := min(7, 48/max(1, len(s.Lanes)))
	top, height := a.y+5, max(rowHeight, len(s.Lanes)*pitch+4)
	a.y = top + height
	if a.named {
		c.text("b e", a.left-margin, top+height/2+4, runName(s))
	}
	c.rect("P", a.left-2, top, a.x(s.Duration)-a.left+4, height, 2)
	c.text("b", a.x(s.Duration)+8, top+height/2+4, story.Time(s.Duration))

	laneY := func(lane int) int { return top + (height-len(s.Lanes)*pitch)/2 + lane*pitch }
	for lane := range s.Lanes {
		for _, alive := range lifetimes(s, lane) {
			c.path("A", a.x(alive[0]), laneY(lane)+pitch/2, "H%d", a.x(alive[1]))
		}
	}
	drawn := map[Box]bool{} // the turns of one instant fall on each other
	for _, step := range s.Steps {
		x, width := a.x(step.Start)-2, a.x(step.End)-a.x(step.Start)+4
		boxes = append(boxes, Box{x - 2, top - 1, width + 4, height + 2})
		for lane, track := range step.Tracks {
			switch bar := (Box{x, laneY(lane), width, pitch - 1}); {
			case track.State == story.Spinning:
				c.rect("R h", bar[0], bar[1], bar[2], bar[3], 1)
			case track.State != story.Running:
			case step.Blocked > 0:
				c.rect("X", bar[0], bar[1], bar[2], bar[3], 1)
			case !drawn[bar]:
				c.rect("R", bar[0], bar[1], bar[2], bar[3], 1)
				drawn[bar] = true
			}
		}
	}
	return boxes
}

// lifetimes returns the stretches of time in which a lane has a task.
func lifetimes(s *story.Story, lane int) (stretches [][2]time.Duration) {
	alive := false
	for _, step := range s.Steps {
		was := alive
		switch alive = step.Tracks[lane].State != story.Absent; {
		case alive && was:
			stretches[len(stretches)-1][1] = step.End
		case alive:
			stretches = append(stretches, [2]time.Duration{step.Start, step.End})
		}
	}
	return stretches
}

// drawRuler returns where the axis ends.
func (a *timeAxis) drawRuler(c *canvas) int {
	if a.span == 0 {
		return a.y
	}
	y := a.y + 2
	c.text("M e", a.left-margin-4, y+16, timeLabel())
	c.path("A", a.left, y, "h%d", a.width)
	interval := tickInterval(a.span)
	for i := range int(a.span/interval) + 1 {
		tick := time.Duration(i) * interval
		c.path("A", a.x(tick), y, "v4")
		c.text("M c", a.x(tick), y+16, story.Time(tick))
	}
	return y + rowHeight
}

// tickInterval is the least round time that cuts span into few enough parts.
func tickInterval(span time.Duration) time.Duration {
	const parts = 7
	if span > time.Minute && span <= 30*parts*time.Minute {
		for _, seconds := range []int{15, 30, 60, 120, 300, 600, 1800} {
			if interval := time.Duration(seconds) * time.Second; span/interval <= parts {
				return interval
			}
		}
	}
	unit := time.Nanosecond
	if span > time.Minute {
		unit = time.Hour
	}
	for ; ; unit *= 10 {
		for _, factor := range []int{1, 2, 5} {
			if interval := time.Duration(factor) * unit; span/interval <= parts {
				return interval
			}
		}
	}
}
