package loop

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop/internal/scope"
)

// A Scope is plumbing: a family of tasks whose timers and quiet moments a library
// takes charge of. Package durable uses one to replay a workflow in its first order.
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
	// Clock, if set, hides the rest of the loop from the scope's entries. They
	// get its time from Now and Due, only the scope's tasks from Tasks, and
	// those tasks' numbers within the scope from ID.
	Clock func() time.Duration
	// Outside, if set, is called when a task of the scope begins [Blocking] work,
	// and when anything but an entry of the scope has queued one. It is not
	// called while the loop closes.
	Outside func()

	loop     *EventLoop
	lastTask int
}

// InScope is plumbing: it spawns a task into s, or with nil into no scope. By
// default a task has its parent's.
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
	return slices.DeleteFunc(s.loop.allTasks(), func(t *Task) bool { return t.scope != s })
}

// CallSoon queues f as an entry of the scope.
func (s *Scope) CallSoon(f func()) { s.queue(s.callback(f), s) }

// WhenIdle queues f, in no scope, once no entry of the scope is queued or running.
func (s *Scope) WhenIdle(f func()) {
	c := s.callback(f)
	s.tracker().WhenIdle(s, func() { s.queue(c, nil) })
}

// A scoped is a job that is queued in a scope other than the running entry's.
type scoped struct {
	job
	scope *Scope
}

func (s *Scope) queue(j job, in *Scope) {
	s.tracker()
	s.loop.queue(scoped{j, in}, nil)
}

func (s *Scope) callback(f func()) job {
	if s.loop == nil {
		panic(phrase.Sprintf("loop: this Scope is on no loop yet: spawn a task with InScope first"))
	}
	c := s.loop.newCallback("a Scope", f)
	c.library = true
	return c
}

// tracker has the loop keep track of scopes from now on.
func (s *Scope) tracker() *scope.Tracker[*Scope] {
	h := &s.loop.hooks
	if h.scopes == nil {
		h.scopes = scope.NewTracker[*Scope](s.loop.ready.Len())
	}
	return h.scopes
}

func (s *Scope) admit(t *Task) {
	s.tracker()
	s.lastTask++
	t.idInScope = s.lastTask
}

// trackScope notes the scope of a job that has been queued, and returns it if
// it was entered from outside.
func (l *EventLoop) trackScope(j job) (entered *Scope) {
	running := l.hooks.scopes.Running()
	s := running
	switch j := j.(type) {
	case *Task:
		s = j.scope
	case scoped:
		s = j.scope
	}
	if l.hooks.scopes.Queued(s); s == running {
		return nil
	}
	return s
}

func (s *Scope) noteOutside() {
	if s.Outside != nil && !s.loop.closing {
		s.Outside()
	}
}

// isolatingScope returns the caller's scope, if that has a Clock.
func (l *EventLoop) isolatingScope() *Scope {
	if l.inside() {
		if s := l.hooks.scopes.Running(); s != nil && s.Clock != nil {
			return s
		}
	}
	return nil
}

// divert offers a timer to the scope, and reports whether it was taken.
func (s *Scope) divert(tm *Timer, d time.Duration) bool {
	if s.Divert == nil {
		return false
	}
	fired := false
	cancel := s.Divert(d, func() {
		if !fired && !tm.spent.Load() {
			fired, tm.undivert = true, nil
			s.loop.hooks.timerFired(tm)
			s.queue(tm, s)
		}
	})
	if !fired {
		tm.undivert = cancel
	}
	return fired || cancel != nil
}

// divertYield turns the Sleep(0) of a pausing task into a sleep, if its scope takes the timer.
func (t *Task) divertYield() {
	s := &sleep{future: future{loop: t.loop}, task: t}
	if s.timer.init(t.loop, 0, s); t.scope.divert(&s.timer, 0) {
		t.awaiting = s
	}
}

// endDivertedYield takes that timer back, in case the task was cancelled first.
func (t *Task) endDivertedYield() {
	if s, ok := t.awaiting.(*sleep); ok && s.timer.length == 0 {
		s.timer.Cancel()
	}
}
