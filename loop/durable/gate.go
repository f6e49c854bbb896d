package durable

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// The gate is the only way in to a workflow's code. It lets one checkpoint
// through, and waits until every task of the workflow has paused again. What the
// code does therefore depends on the sequence of checkpoints and on nothing
// else, whether they come from the file or from steps that have just ended.
type gate struct {
	waiting []checkpoint // committed, and not yet let through
	passed  int64

	live     bool     // the replay is over, so steps may run
	heldBack []func() // what is to start then

	scheduled bool // advance is due
	passing   bool // it is the gate that wakes the code
	yields    int  // Sleep(0) calls since the last checkpoint
}

func (r *run) open() {
	if r.ordered() {
		r.waiting = r.past.checkpoints
	}
	r.live = r.past.isNew || !r.ordered()
	r.schedule()
}

// schedule has advance called once the workflow's code is idle.
func (r *run) schedule() {
	if !r.scheduled && r.cause == nil {
		r.scheduled = true
		r.scope.WhenIdle(r.advance)
	}
}

func (r *run) advance() {
	r.noticePanics()
	if !r.halted() && !r.root.Done() {
		r.write()
	}
	// Not earlier: a call queued now, while the code is idle, would come in the
	// middle of what the next checkpoint sets off.
	r.scheduled = false
	r.passing = true
	defer func() { r.passing = false }()
	switch {
	case r.halted():
	case r.root.Done():
		r.finish()
	case len(r.waiting) > 0 && r.expects(&r.waiting[0]):
		r.passNext()
	case r.alone():
	case len(r.waiting) > 0:
		r.halt(r.unexpected(&r.waiting[0]))
	case !r.live:
		r.goLive()
	}
}

// expects reports whether the code has begun what c is the end of.
func (r *run) expects(c *checkpoint) bool {
	if c.kind == kindStep {
		return r.steps[c.number] != nil
	}
	tm := r.timers[c.number]
	return c.number <= r.lastTimer && (tm == nil || tm.follows == c.follows)
}

func (r *run) passNext() {
	c := &r.waiting[0]
	r.waiting = r.waiting[1:]
	if c.position <= r.passed && r.ordered() { // see skipCancelledTimers
		r.schedule()
		return
	}
	r.passed++
	r.yields = 0
	if c.kind == kindStep {
		r.clock.reach(c)
		r.steps[c.number].receive(c)
		delete(r.steps, c.number)
	} else if tm := r.timers[c.number]; tm != nil { // or else an earlier checkpoint led to its cancellation
		r.clock.reach(c)
		tm.release()
	}
	r.schedule()
}

func (r *run) goLive() {
	if err := r.checkAllBegun("step %d was %q, and now the code waits without beginning it"); err != nil {
		r.halt(err)
		return
	}
	if r.past.finished() {
		r.halt(r.pastTheEnd())
		return
	}
	r.live = true
	for _, start := range r.heldBack {
		start()
	}
	r.heldBack = nil
	r.write()
}

func (r *run) finish() {
	err := r.root.Err()
	if !stopsRun(err) {
		err = r.checkAllBegun("step %d was %q, and now the code returns without beginning it")
	}
	if err == nil {
		r.returned, err = true, loop.ErrCancelled // for the tasks that it leaves behind
	}
	r.halt(err)
}

// noticePanics halts the run if a step's code has panicked.
func (r *run) noticePanics() {
	for _, t := range r.stepTasks {
		if err := t.Err(); stopsRun(err) {
			r.halt(err)
		}
	}
	r.stepTasks = r.stepTasks[:0]
}

// alone reports whether the workflow is one task with no step or timer under
// way. Whatever wakes it, nothing else can happen first, so the order is safe.
func (r *run) alone() bool {
	return len(r.steps) == 0 && len(r.timers) == 0 && len(r.scope.Tasks()) == 1
}

// checkOutside is called when the workflow's code begins loop.Blocking, or is
// woken by anything but itself. It halts the run if a replay could not repeat the order.
func (r *run) checkOutside() {
	switch {
	case r.passing || r.halted() || r.root.Done():
	case r.alone():
		r.skipCancelledTimers()
	default:
		r.halt(phrase.Errorf("%w: after %s, workflow %q has other tasks, steps or timers, and waits for something that is not in its history, "+
			"such as loop.Blocking or an Event, Lock or Queue that it shares with a step or another task; wait for that inside a step",
			ErrMisplaced, moment(r.passed), r.id))
	}
}

// skipCancelledTimers counts as passed the checkpoints of timers that fired and
// were then cancelled, which would otherwise race with a wait for the outside.
func (r *run) skipCancelledTimers() {
	for r.passed < r.recorded && (r.passed >= int64(len(r.past.checkpoints)) || r.expects(&r.past.checkpoints[r.passed])) {
		r.passed++
	}
	r.yields = 0
}
