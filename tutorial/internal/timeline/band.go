package timeline

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// A band is one row of the picture: all lanes, for as many steps as fit across.
type band struct {
	*layout
	steps       []story.Step
	columns     []column
	reach       int   // how far right it goes, labels included
	top, bottom int   // with the clock above the lanes
	laneY       []int // the middle of each lane's bar, or 0 if it is empty throughout
	gaugeTop    int
}

// A column is where a step is drawn.
type column struct {
	x, width int
	pins     []int // the middle of each mark's pin, from x
	labels   []int // the start of each mark's label, from x
}

func (c column) end() int { return c.x + c.width }

// newBand gives every step room. A label may reach over the turns of other
// lanes, but not into the next label of its own, nor into an arrow.
func (l *layout) newBand(steps []story.Step) *band {
	b := &band{layout: l, steps: steps}
	type claim struct{ step, width int } // on the strip above a lane, from a column
	claims := make([]claim, len(l.Lanes))
	lastStretch := -1
	x := l.left + l.gap
	for i, step := range steps {
		c, labelEnd := l.measure(step, x)
		b.columns = append(b.columns, c)
		// take claims the strip above a lane, between two distances from this column.
		take := func(lane, from, to int) {
			previous := claims[lane]
			if lack := b.columns[previous.step].x + previous.width - b.columns[i].x - from; previous.width > 0 && lack > 0 {
				b.makeRoom(previous.step, lastStretch, lack)
			}
			claims[lane] = claim{i, to}
		}
		if len(c.labels) > 0 {
			take(step.Lane, c.labels[0], labelEnd)
		}
		for lane := range l.Lanes {
			if passesAbove(step, lane) && (lane != step.Lane || len(c.labels) == 0) {
				take(lane, c.width, c.width+2)
			}
		}
		if !step.InLane() {
			lastStretch = i
		}
		x = b.columns[i].end() + l.gap + cycleTrack*len(step.Cycle)
	}
	b.reach = x + 2
	for _, claim := range claims {
		if claim.width > 0 {
			b.reach = max(b.reach, b.columns[claim.step].x+claim.width-6)
		}
	}
	return b
}

// passesAbove reports whether an arrow of the step goes through a lane's labels.
func passesAbove(step story.Step, lane int) bool {
	return slices.ContainsFunc(step.Wakes, func(w story.Wake) bool {
		return min(step.Lane, w.Lane) < lane && lane <= max(step.Lane, w.Lane)
	})
}

// makeRoom widens the stretch of time that follows a labelled step, or else the step.
func (b *band) makeRoom(labelled, stretch, by int) {
	step := max(labelled, stretch)
	b.columns[step].width += by
	for i := step + 1; i < len(b.columns); i++ {
		b.columns[i].x += by
	}
}

// measure sizes the step that begins at x, and says how far its last label reaches.
func (l *layout) measure(step story.Step, x int) (c column, labelEnd int) {
	c.x, c.width = x, l.turn
	if d := length(step); d > 0 {
		c.width = max(l.minTime, int(float64(l.maxTime)*float64(d)/float64(l.longest)))
	}
	switch step.Kind {
	case story.Polling, story.Skipped:
		headings := stretchLabels(step)
		c.width = max(c.width, plainWidth(headings[len(headings)-1])+l.gap+4)
	case story.Aside: // it may have an instant to itself
		c.width = max(c.width, boldWidth(story.Time(step.Start))-4)
	case story.Stuck:
		c.width = 64
		for _, track := range step.Tracks {
			c.width = max(c.width, min(l.maxTime, plainWidth(track.Wait)+24))
		}
	default:
	}
	next := 3
	for i, m := range step.Marks {
		if m.Late {
			next = max(next, c.width-(len(step.Marks)-i)*(pinWidth(m)+2)-1)
		}
		c.pins = append(c.pins, next+pinWidth(m)/2)
		c.width = max(c.width, next+pinWidth(m)+3)
		if l.labelled() {
			c.labels, labelEnd = append(c.labels, next), next+l.labelWidth(m)
		}
		next += max(pinWidth(m)+2, l.labelWidth(m))
	}
	// An arrow that goes up needs the labels out of its way.
	if excess := labelEnd - c.width; excess > 0 && passesAbove(step, step.Lane) {
		if len(c.labels) == 1 && excess < x-margin {
			c.labels[0] -= excess
		} else {
			c.width += excess
		}
		labelEnd = c.width + 2
	}
	return c, labelEnd
}

func length(step story.Step) time.Duration { return max(step.End-step.Start, step.Blocked) }

func (l *layout) label(m story.Mark) string { return phrase.Clip(m.Text, l.labelCells) }

func (l *layout) labelWidth(m story.Mark) int {
	switch {
	case !l.labelled():
		return 0
	case m.Kind == story.Printed:
		return monoWidth(l.label(m)) + 12
	case m.Kind == story.Problem || m.Kind == story.Repeated:
		return boldWidth(l.label(m)) + 14
	}
	return plainWidth(l.label(m)) + 14
}

// placeLanes stacks the lanes from top down. Where there are several bands, each
// leaves out the lanes that are empty in it.
func (b *band) placeLanes(top int, all bool) {
	labelled, used := make([]bool, len(b.Lanes)), make([]bool, len(b.Lanes))
	for _, step := range b.steps {
		if step.InLane() {
			used[step.Lane] = true
			labelled[step.Lane] = labelled[step.Lane] || len(step.Marks) > 0 && b.labelled()
		}
		for lane, track := range step.Tracks {
			used[lane] = used[lane] || track.State != story.Absent
		}
		for _, wake := range step.Wakes {
			used[wake.Lane] = true
		}
	}
	b.top, b.laneY = top, make([]int, len(b.Lanes))
	y := top + rowHeight + 2
	for lane := range b.Lanes {
		if labelled[lane] {
			y += labelHeight
		}
		if used[lane] || all {
			b.laneY[lane] = y + laneHeight/2
			y += laneHeight
		}
	}
	b.gaugeTop = y
	b.bottom = y + len(b.Gauges)*gaugeHeight + 3
}
