package sim

// Nobody can tell of every program whether it ends. A run is called endless only if,
// for its second half, each goroutine has waited or gone round a loop that gets no
// nearer to its end. Any other is cut at its limit, with no verdict.

import (
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
)

// A Loop says what can end the loop that a goroutine is going round.
type Loop int

// The kinds of loop.
const (
	Counted  Loop = iota // something that its own turns change, or it is no loop at all
	Watching             // what it reads from memory, or learns from a call
	Open                 // only a select, a closed channel, or nothing
)

// Work counts steps of computation, so that no loop keeps the turn for ever.
func (g *G) Work(steps int, loop Loop) {
	r := g.enter()
	defer r.leave()
	if loop == Open || loop == Watching && !g.advanced {
		g.circledAt = r.result.Cost
	}
	g.advanced = g.advanced && loop != Watching
	r.charge(steps)
	if g.computed += steps; g.computed >= computeSpan {
		g.computed = 0
		g.point(Compute)
	}
}

// lookForEndlessness is called each time that the run's cost has doubled.
func (r *Run) lookForEndlessness() {
	half := r.result.Cost / 2
	r.nextLook = 2 * r.result.Cost
	if len(r.result.Uncontrolled) > 0 || r.finisher != nil && r.overAt > half {
		return
	}
	// An old timer may yet end it all. After the program's end nobody is there to see time jump.
	if i := slices.IndexFunc(r.timers, func(t *timer) bool { return t.setAt < half && t.owner.circledAt == 0 }); i >= 0 {
		if r.over {
			r.stalled += r.timers[i].due - r.now
			r.now = r.timers[i].due
		}
		return
	}
	circling := false
	for _, g := range r.all[1:] {
		waits := g.state == blocked && g.blockedAt < half
		circling = circling || g.circledAt > half
		if g.state != finished && !waits && g.circledAt < half && g.spawnedAt < half {
			return
		}
	}
	if main := r.all[MainID]; circling && (r.finisher != nil || r.printedAt < half || main.waitsInVain(half)) {
		r.result.Endless = true
		r.end()
	}
}

// waitsInVain is false of select {}, by which a program says that it is to run for ever.
func (g *G) waitsInVain(since int) bool {
	if g.state != blocked || g.blockedAt >= since {
		return false
	}
	wait := g.wait()
	return wait.Kind != trace.ForSleep && (wait.Kind != trace.ForSelect || len(wait.Cases) > 0)
}
