package explore

import (
	"math/bits"
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// longest stands in for timers that are longer, so that sums of times cannot overflow.
const longest = 365 * 24 * time.Hour

// A race is one wait of the loop, among timers that are in the order they were set.
type race struct {
	runners []moment
	winners uint64 // a bit for each runner that went off
	calls   int    // how many IO calls had been made
}

// appendResult adds the bounds under which, of the first decided runners, just
// the winners go off. The undecided ones may tie with them or come later.
func (r race) appendResult(bounds []bound, winners uint64, decided int) []bound {
	first := r.runners[bits.TrailingZeros64(winners)]
	for i, runner := range r.runners {
		won := winners&(1<<i) != 0
		if won && runner == first {
			continue
		}
		bounds = append(bounds, bound{first, runner, !won && i < decided})
		if won {
			bounds = append(bounds, bound{runner, first, false})
		}
	}
	return bounds
}

// A raceLog follows the timers of one run.
type raceLog struct {
	now        moment
	clock      time.Duration
	pending    []pendingTimer
	starts     []moment // of each IO call
	nextIsIO   bool
	races      []race
	racing     []pendingTimer // the runners of the latest race, while its winners go off
	open       bool           // their result depends on the latencies, so it is in races
	lengths    []time.Duration
	overflowed bool
}

type pendingTimer struct {
	id  int
	due moment
}

func (g *raceLog) observe(e loop.TraceEvent) {
	if g.overflowed {
		return
	}
	isIt := func(t pendingTimer) bool { return t.id == e.Timer }
	switch e.Kind {
	case loop.Annotated:
		g.nextIsIO = e.Label == ioLabel
	case loop.TimerSet:
		g.set(e)
	case loop.TimerFired:
		if e.Time > g.clock {
			g.beginRace(e.Time)
		}
		if i := slices.IndexFunc(g.racing, isIt); i >= 0 {
			g.now = g.racing[i].due
			if g.open {
				g.races[len(g.races)-1].winners |= 1 << i
			}
		}
		fallthrough
	case loop.TimerCancelled:
		g.pending = slices.DeleteFunc(g.pending, isIt)
	default:
	}
}

func (g *raceLog) set(e loop.TraceEvent) {
	length := max(0, e.Due-e.Time)
	due := moment{g.now.base, g.now.offset + min(length, longest)}
	if g.nextIsIO {
		g.starts = append(g.starts, g.now)
		due, g.nextIsIO = moment{base: len(g.starts)}, false
	} else if len(g.lengths) < maxScales && length > 0 && !slices.Contains(g.lengths, length) {
		g.lengths = append(g.lengths, length)
	}
	g.pending = append(g.pending, pendingTimer{e.Timer, due})
	g.overflowed = len(g.pending) > maxRunners
}

func (g *raceLog) beginRace(now time.Duration) {
	g.clock, g.racing = now, append(g.racing[:0], g.pending...)
	g.open = slices.ContainsFunc(g.racing, func(t pendingTimer) bool { return t.due.base != g.racing[0].due.base })
	if !g.open {
		return
	}
	r := race{calls: len(g.starts), runners: make([]moment, len(g.racing))}
	for i, t := range g.racing {
		r.runners[i] = t.due
	}
	g.races = append(g.races, r)
	g.overflowed = len(g.races) > maxRaces
}
