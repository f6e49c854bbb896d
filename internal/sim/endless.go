package sim

// Nobody can tell of every program whether it ends. A run is called endless only if,
// for its second half, each goroutine has waited or gone round a loop that gets no
// nearer to its end. Any other is cut at its limit, with no verdict.

import (
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
)

// A Loop is one in the program. Its address identifies it.
type Loop struct {
	Ends Ending
	// Stateless says that a turn leaves nothing to the next but through operations that a run sees.
	Stateless bool
}

// An Ending says what can end a loop.
type Ending int

// The endings.
const (
	Counted  Ending = iota // something that its own turns change
	Watching               // what it reads from memory, or learns from a call
	Open                   // only a select, a closed channel, or nothing
)

// turning is what a goroutine knows of the loop that it last went round.
type turning struct {
	loop      *Loop
	circledAt int  // the run's cost at the latest turn that got no nearer to its end
	advanced  bool // it has written or read the clock since the last turn of a Watching loop
	changed   bool // it has done anything but look since the last turn
	locks     int  // that it has taken since then, less those that it has released
}

// Work counts steps of computation, so that nothing keeps the turn for ever. loop is nil for a call.
func (g *G) Work(steps int, loop *Loop) {
	r := g.enter()
	defer r.leave()
	r.charge(steps)
	if loop != nil && g.goRound(loop) {
		if len(r.ready) == 0 {
			r.busy += firstBusy / 8 // only time can help it
		}
		g.Spins = true
		g.point(Yield)
		g.Spins = false
	} else if g.computed += steps; g.computed >= computeSpan {
		g.computed = 0
		g.point(Compute)
	}
}

// Circles reports whether g has lately gone round a loop that gets no nearer to its end.
func (g *G) Circles() bool { return g.circledAt > 0 && g.circledAt > g.run.result.Cost-quantum }

// goRound reports whether the turn has changed nothing, as that of a spin-wait.
func (g *G) goRound(loop *Loop) (idle bool) {
	if loop.Ends == Open || loop.Ends == Watching && !g.advanced {
		g.circledAt = g.run.result.Cost
	}
	idle = loop.Stateless && loop == g.loop && !g.changed && g.locks == 0
	g.turning = turning{loop: loop, circledAt: g.circledAt, advanced: g.advanced && loop.Ends != Watching}
	return idle
}

// lookForEndlessness is called each time that the run's cost has doubled.
func (r *Run) lookForEndlessness() {
	half := r.result.Cost / 2
	r.nextLook = 2 * r.result.Cost
	if len(r.result.Uncontrolled) > 0 || r.finisher != nil && r.overAt > half {
		return
	}
	// An old timer may yet end it all. After the program's end nobody is there to see time jump.
	mayEndIt := func(t *timer) bool {
		return t.setAt < max(half, r.result.Cost-2*quantum) && (!r.isRoutine(t) || r.passedOverAt > half)
	}
	if i := slices.IndexFunc(r.timers, mayEndIt); i >= 0 {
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

// isRoutine reports whether t belongs to the turns of a loop, unlike a deadline for all of them.
func (r *Run) isRoutine(t *timer) bool {
	made := r.settings[t.setting()]
	return t.owner.circledAt > 0 && (made > t.nth || made > 1 && (t.period > 0 || t.sleeper != nil || r.over))
}

// waitsInVain is false of select {}, by which a program says that it is to run for ever.
func (g *G) waitsInVain(since int) bool {
	if g.state != blocked || g.blockedAt >= since {
		return false
	}
	wait := g.wait()
	return wait.Kind != trace.ForSleep && (wait.Kind != trace.ForSelect || len(wait.Cases) > 0)
}
