package durable

import (
	"cmp"
	"maps"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// halted reports whether the run is over. It looks at the caller itself, because
// a closing loop cancels every task at once, and that must not become history.
func (r *run) halted() bool {
	if r.cause == nil && r.caller.Cancelling() > r.callerCancels {
		r.halt(loop.ErrCancelled)
	}
	if refusal := r.answers.Refusal(); r.cause == nil && refusal != nil {
		r.halt(r.refused(refusal))
	}
	return r.cause != nil
}

// halt ends the run: from now on nothing is recorded and no step begins.
func (r *run) halt(cause error) {
	if r.cause != nil {
		return
	}
	r.cause, r.unwound = cause, r.scope.Tasks()
	r.wakeCaller()
	for _, tm := range r.timers {
		tm.disarm()
	}
	r.cancelSteps()
}

// refuse halts the run, and returns why once t is unwound. It never returns at
// once, or code that retries a failed step would spin.
func (r *run) refuse(t *loop.Task, cause error) error {
	r.halt(cause)
	never := loop.Promise{Describe: func() string { return phrase.Sprintf("workflow %q, which has stopped", r.id) }}
	_ = t.Await(never.Wait)
	return r.cause
}

// busyStepTasks returns the tasks that are in a step's code, by step ID.
func (r *run) busyStepTasks() (tasks []*loop.Task) {
	byID := func(a, b *step) int { return cmp.Compare(a.number, b.number) }
	for _, s := range slices.SortedFunc(maps.Values(r.steps), byID) {
		if s.task != nil && !s.task.Done() && !s.concluded {
			tasks = append(tasks, s.task)
		}
	}
	return tasks
}

func (r *run) cancelSteps() {
	for _, t := range r.busyStepTasks() {
		t.Cancel()
	}
}

// maxUnwindRounds is how often workflow code that ignores errors is cancelled.
// A task that outlasts that stays paused until its loop closes.
const maxUnwindRounds = 100

// unwind ends the workflow's tasks, and waits for its steps to clean up: the
// next runner must not find one still at work.
func (r *run) unwind() {
	for round := range maxUnwindRounds {
		tasks := r.scope.Tasks()
		if len(tasks) == 0 {
			break
		}
		for _, t := range tasks {
			if round > 0 || t.Cancelling() == 0 { // a Gather passes it on by itself
				t.Cancel()
			}
		}
		r.unwound = append(r.unwound, tasks...)
		idle := false
		r.scope.WhenIdle(func() { idle = true; r.wakeCaller() })
		r.waitUntil(phrase.Sprintf("the workflow's tasks to end"), func() bool { return idle })
	}
	for r.caller.Await(loop.Wait(loop.AllDone, r.busyStepTasks()...)) != nil {
		r.cancelled = true
		r.cancelSteps()
	}

	// These errors only echo the cause, which the caller is about to return.
	if !r.returned {
		r.stepTasks = append(append(r.stepTasks, r.root), r.unwound...)
	}
	for _, t := range r.stepTasks {
		_ = t.Err()
	}
}

// release lets the next runner have the workflow. It also runs when a
// notebook's Stop button ends the caller where it waits.
func (r *run) release() {
	if r.cause == nil {
		r.cause = loop.ErrInterrupted
	}
	r.underWay.close()
	r.clock.pause(r)
	if !r.flushed {
		// Behind any write that is still under way.
		_ = r.store.db.do(r.unlockAndFlush)
	}
	r.unlock() // even if the store has closed
}

func (r *run) unlockAndFlush() error {
	r.unlock()
	r.store.db.flushIfIdle()
	return nil
}
