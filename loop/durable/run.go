package durable

import (
	"errors"
	"sync"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// placeKey is the task-local key of where a task is: in a workflow's own code
// (*run), or in a step's (*step).
type placeKey struct{}

// A run is one attempt at a workflow. Three kinds of task take part.
// The caller awaits the workflow, and sets it up and takes it down. The tasks of
// the scope run the workflow's own code. A step's code runs outside the scope.
type run struct {
	settings
	store   *Store
	id      string
	loop    *loop.EventLoop
	clock   clock
	past    past
	answers *stored.Answers
	unlock  func() // lets the next runner have the workflow

	caller        *loop.Task
	callerCancels int // its Cancelling when the run began
	callerWake    *loop.Promise
	cancelled     bool // the caller has been cancelled

	scope loop.Scope
	root  *loop.Task
	gate
	recorder

	steps               map[int64]*step // begun, and not yet given their checkpoints
	timers              map[int64]*timer
	lastStep, lastTimer int64
	arming              bool         // the timer that is being set is the run's own
	stepTasks           []*loop.Task // that are ending, and whose errors are still to be read

	cause    error        // why the run has halted; nil until it does
	returned bool         // it halted because the body returned an outcome
	unwound  []*loop.Task // the workflow's tasks that were left then
}

func newRun(s *Store, id string, caller *loop.Task, chosen settings) *run {
	r := &run{
		settings: chosen,
		store:    s, id: id, loop: caller.Loop(),
		caller: caller, callerCancels: caller.Cancelling(),
		answers: new(stored.Answers),
		unlock:  sync.OnceFunc(func() { s.db.runners.unlock(id) }),
		steps:   map[int64]*step{}, timers: map[int64]*timer{},
	}
	r.scope.Divert = r.divert
	if r.ordered() {
		r.scope.Clock, r.scope.Outside = r.clock.visible, r.checkOutside
	}
	return r
}

func (r *run) ordered() bool { return r.scheme == schemeOrdered }

// supervise is all that the caller does.
func (r *run) supervise(body loop.Coro) error {
	if err := r.load(); err != nil || r.halted() {
		return r.withCancellation(err)
	}
	r.passing = true
	r.root = r.caller.Spawn(func(t *loop.Task) error {
		defer r.schedule()
		t.SetValue(placeKey{}, r)
		return t.Await(body)
	}, loop.InScope(&r.scope), loop.WithName(r.id))
	r.passing = false
	r.open()
	r.waitUntil("workflow "+r.id, r.halted)

	outcome := r.cause
	if r.returned {
		outcome = r.outcome()
	}
	if errors.Is(outcome, ErrCrashed) && r.crashNote != "" {
		r.caller.Annotate(labelCrash, r.crashNote)
	}
	if err := r.writeLast(outcome); err != nil {
		outcome = err
	}
	r.unwind()
	r.flush()
	return r.withCancellation(outcome)
}

// outcome is what a workflow whose body has returned comes to.
func (r *run) outcome() error {
	err, h := r.root.Err(), &r.past.header
	switch {
	case h.status == statusUnfinished, h.status == statusDone && err == nil:
		return err
	case h.status == statusDone:
		return r.mismatch("it succeeded, and now returns %q", err.Error())
	}
	recorded := stored.Failure{JSON: h.failure}.Err()
	switch {
	case err == nil:
		return r.mismatch("it failed with %q, and now succeeds", recorded.Error())
	case err.Error() != recorded.Error():
		return recorded
	}
	return err
}

func (r *run) withCancellation(err error) error {
	switch {
	case !r.cancelled || errors.Is(err, loop.ErrCancelled):
		return err
	case err == nil:
		return loop.ErrCancelled
	}
	return errors.Join(loop.ErrCancelled, err)
}

// waitUntil pauses the caller. A cancellation is noted, and ends no wait by itself.
func (r *run) waitUntil(what string, done func() bool) {
	for !done() {
		r.callerWake = &loop.Promise{Describe: func() string { return what }}
		if r.caller.Await(r.callerWake.Wait) != nil {
			r.cancelled = true
			r.halt(loop.ErrCancelled)
			r.cancelSteps()
		}
	}
}

func (r *run) wakeCaller() {
	if r.callerWake != nil {
		r.callerWake.Resolve(nil)
	}
}
