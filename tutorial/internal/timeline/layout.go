package timeline

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// Sizes, in pixels.
const (
	margin      = 10
	rowHeight   = 18 // of a line of text
	laneHeight  = 28
	gaugeHeight = 24
	labelHeight = 15 // more, for a lane with text above it
	cycleTrack  = 7  // between the arrows of a deadlock
	bandGap     = 14
	tallest     = 640 // of the bands together, before labels give way to a list
	nameCells   = 20  // the longest lane name, in characters
)

// A density is one way to spend width.
type density struct {
	labelCells int // characters of a mark shown at its pin; with 0 they are listed below
	turn, gap  int // width of a turn without marks, and between steps
	minTime    int // width of the shortest stretch of time
	maxTime    int // and of the longest
}

func (d density) labelled() bool { return d.labelCells > 0 }

// From the roomiest to the tightest.
var (
	labelledDensities = [...]density{{48, 20, 16, 64, 210}, {48, 16, 16, 60, 130}, {40, 12, 14, 46, 80}, {32, 10, 14, 34, 50}}
	listedDensities   = [...]density{{0, 16, 16, 56, 130}, {0, 12, 14, 44, 76}, {0, 9, 13, 28, 44}, {0, 7, 11, 20, 30}}
)

// A layout is a story with a place for everything.
type layout struct {
	*story.Story
	density
	left    int // of the lanes
	longest time.Duration
	bands   []*band
	width   int
}

// newLayout scales stretches of time to the longest, which stories that are drawn together share.
func newLayout(s *story.Story, d density, longest time.Duration) *layout {
	l := &layout{Story: s, density: d, longest: longest, left: max(plainWidth(orderLabel()), plainWidth(timeLabel())+4)}
	for lane := range s.Lanes {
		l.left = max(l.left, boldWidth(l.laneName(lane)))
	}
	for _, g := range s.Gauges {
		l.left = max(l.left, plainWidth(gaugeName(g)))
	}
	l.left += 2*margin + 2
	return l
}

func (l *layout) laneName(lane int) string { return phrase.ClipMiddle(l.Lanes[lane], nameCells) }

// arrange gives the stories one density, so that they can be compared by eye. They
// stand beside each other if there is room, and otherwise above each other. Labels
// stay at their pins unless that makes a picture too tall.
func arrange(stories []*story.Story) (layouts []*layout, beside bool) {
	var longest time.Duration
	hasMarks := false
	for _, s := range stories {
		for _, step := range s.Steps {
			longest, hasMarks = max(longest, length(step)), hasMarks || len(step.Marks) > 0
		}
	}
	// try lays every story out, and reports whether they all fit.
	try := func(d density, fill func(*layout), fits func(*layout) bool) bool {
		layouts = nil
		for _, s := range stories {
			l := newLayout(s, d, longest)
			if fill(l); !fits(l) {
				return false
			}
			layouts = append(layouts, l)
		}
		return true
	}
	narrow := func(l *layout) bool { return l.width <= fullWidth }
	short := func(l *layout) bool { return hasMarks && l.bottom() <= tallest/len(stories) }

	for _, d := range listedDensities {
		if len(stories) > 1 && try(d, (*layout).inOneBand, narrow) && shareWidth(layouts) {
			return layouts, true
		}
	}
	for _, d := range labelledDensities {
		if try(d, (*layout).inOneBand, narrow) {
			return layouts, false
		}
	}
	if try(labelledDensities[2], (*layout).wrap, short) {
		return layouts, false
	}
	for _, d := range listedDensities {
		if try(d, (*layout).inOneBand, narrow) {
			return layouts, false
		}
	}
	try(listedDensities[2], (*layout).wrap, func(*layout) bool { return true })
	return layouts, false
}

// shareWidth divides the page among layouts of one band, if they fit in a row.
func shareWidth(layouts []*layout) bool {
	spare, bottom := fullWidth, 0
	for _, l := range layouts {
		spare, bottom = spare-max(l.width, leastBeside), max(bottom, l.bottom())
	}
	if spare < 0 {
		return false
	}
	for _, l := range layouts {
		l.width, l.bands[0].bottom = max(l.width, leastBeside)+spare/len(layouts), bottom
	}
	return true
}

func (l *layout) inOneBand() { l.add(l.newBand(l.Steps), true) }

// wrap breaks the story into bands, as text is broken into lines: if it can,
// after a stretch of time, so that the turns of one instant stay together.
func (l *layout) wrap() {
	if len(l.Steps) == 0 {
		l.inOneBand()
	}
	for rest := l.Steps; len(rest) > 0; {
		n := 1
		for n < len(rest) && l.newBand(rest[:n+1]).reach+margin <= fullWidth {
			n++
		}
		for i := n; n < len(rest) && i > n*2/3; i-- {
			if !rest[i-1].InLane() {
				n = i
				break
			}
		}
		l.add(l.newBand(rest[:n]), false)
		rest = rest[n:]
	}
}

func (l *layout) add(b *band, allLanes bool) {
	top := 6
	if len(l.bands) > 0 {
		top = l.bottom() + bandGap
	} else if l.Title != "" {
		top += rowHeight + 4
	}
	b.placeLanes(top, allLanes)
	l.bands, l.width = append(l.bands, b), max(l.width, b.reach+margin)
}

func (l *layout) bottom() int { return l.bands[len(l.bands)-1].bottom }
