package loop

import (
	"slices"
	"time"
)

// A Scope is a family of tasks whose timers and quiet moments a library takes
// charge of. Package durable uses one to replay a workflow in its first order.
//
// Each entry of the ready queue belongs to at most one scope: a task's step to
// the task's, and a callback to that of the entry that queued it. Timers of the
// loop's own and calls from other goroutines belong to none. Use a scope on one
// loop, and only from inside it.
type Scope struct {
	// Divert, if set, is offered every timer that the scope's entries set,
	// and Sleep(0), for which alone d is 0. It declines by returning nil. Otherwise
	// the timer waits for fire, which queues it as an entry of the scope; if the
	// timer is cancelled first, cancel is called.
	Divert func(d time.Duration, fire func()) (cancel func())

	loop    *EventLoop
	pending int // entries that are queued or running
	onIdle  []job
}

// InScope spawns a task into s, or with nil into no scope. By default a task
// has its parent's.
func InScope(s *Scope) TaskOption {
	return func(t *Task) {
		if t.scope = s; s != nil {
			s.loop = t.loop
		}
	}
}

// Scope returns the task's scope, or nil.
func (t *Task) Scope() *Scope { return t.scope }

// Tasks returns the scope's unfinished tasks, oldest first.
func (s *Scope) Tasks() []*Task {
	if s.loop == nil {
		return nil
	}
	return slices.DeleteFunc(s.loop.Tasks(), func(t *Task) bool { return t.scope != s })
}

// CallSoon queues f as an entry of the scope.
func (s *Scope) CallSoon(f func()) {
	s.boundLoop().queueIn(s, s.callback(f), nil)
}

// WhenIdle queues f, in no scope, once no entry of the scope is queued or running.
func (s *Scope) WhenIdle(f func()) {
	s.onIdle = append(s.onIdle, s.callback(f))
	s.checkIdle()
}

func (s *Scope) callback(f func()) job {
	c := s.boundLoop().newCallback("a Scope", f)
	c.internal = true
	return c
}

func (s *Scope) boundLoop() *EventLoop {
	if s.loop == nil {
		panic("loop: this Scope is on no loop yet: spawn a task with InScope first")
	}
	return s.loop
}

func (s *Scope) entryDone() {
	s.pending--
	s.checkIdle()
}

func (s *Scope) checkIdle() {
	if s.pending > 0 {
		return
	}
	waiting := s.onIdle
	s.onIdle = nil
	for _, j := range waiting {
		s.loop.queueIn(nil, j, nil)
	}
}

// divert offers a timer to the scope, and reports whether it was taken.
func (s *Scope) divert(tm *Timer, d time.Duration) bool {
	if s == nil || s.Divert == nil {
		return false
	}
	fired := false
	cancel := s.Divert(d, func() {
		if !fired && !tm.spent.Load() {
			fired, tm.undivert = true, nil
			tm.fire(s)
		}
	})
	if !fired {
		tm.undivert = cancel
	}
	return fired || cancel != nil
}
