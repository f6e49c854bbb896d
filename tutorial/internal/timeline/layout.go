package timeline

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// Sizes, in pixels.
const (
	margin      = 10
	rowHeight   = 18 // of a line of text
	laneHeight  = 28
	labelHeight = 15 // more, for a lane with text above it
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

func newLayout(s *story.Story, d density) *layout {
	l := &layout{Story: s, density: d, left: smallWidth("clock")}
	for lane := range s.Lanes {
		l.left = max(l.left, boldWidth(l.laneName(lane)))
	}
	l.left += 2*margin + 2
	for _, step := range s.Steps {
		l.longest = max(l.longest, length(step))
	}
	return l
}

func (l *layout) laneName(lane int) string { return phrase.ClipMiddle(l.Lanes[lane], nameCells) }

// inOneBand returns the roomiest layout that fits in width without wrapping, or nil.
func inOneBand(s *story.Story, width int, densities []density) *layout {
	for _, d := range densities {
		l := newLayout(s, d)
		if b := l.newBand(s.Steps); b.reach+margin <= width {
			l.add(b, true)
			return l
		}
	}
	return nil
}

// acrossPage keeps the labels at their pins unless that makes the picture too tall.
func acrossPage(s *story.Story) *layout {
	if l := inOneBand(s, fullWidth, labelledDensities[:]); l != nil {
		return l
	}
	hasMarks := slices.ContainsFunc(s.Steps, func(step story.Step) bool { return len(step.Marks) > 0 })
	if l := wrapped(s, labelledDensities[2]); hasMarks && l.bottom() <= tallest {
		return l
	}
	if l := inOneBand(s, fullWidth, listedDensities[:]); l != nil {
		return l
	}
	return wrapped(s, listedDensities[2])
}

// wrapped breaks the story into bands, as text is broken into lines: if it can,
// after a stretch of time, so that the turns of one instant stay together.
func wrapped(s *story.Story, d density) *layout {
	l := newLayout(s, d)
	for rest := s.Steps; len(rest) > 0; {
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
	return l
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
