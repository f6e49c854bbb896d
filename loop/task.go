package loop

import (
	"runtime"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/goroutine"
)

// A Coro is a coroutine: a function that can pause. It takes the task that it
// runs on, and pauses by calling that task's Await. Building one starts nothing.
type Coro func(t *Task) error

// A Task runs a coroutine on a loop, a step at a time. A step lasts from one
// pause to the next, and nothing else on the loop runs meanwhile.
type Task struct {
	future // the task's outcome

	coro   Coro
	id     int
	name   string
	origin *Position // where it was spawned, if that was noted
	values []binding
	scope  *Scope

	carrier   *carrier       // its stack, once it has started
	goroutine atomic.Uintptr // the carrier's
	awaiting  awaitable      // nil while it is ready or running
	wakeErr   error          // what its pause will return
	nap       *nap           // reused, so that sleeping allocates nothing

	cancelRequests int
	rebuffs        int32 // see outcomeOf
	mustCancel     bool  // its next step begins with ErrCancelled
	passingCancel  bool  // it is passing a cancellation on
	killed         bool
	warnedSlow     bool

	previous, next *Task // in the loop's list
}

// Await runs c on this task, and returns its error. It is an ordinary call:
// other tasks get to run only if c pauses, as [Sleep] does.
//
// Only the task's own coroutine may call it.
func (t *Task) Await(c Coro) error {
	if !t.isCaller() {
		return t.misused()
	}
	if c == nil {
		panic("loop: Await needs a coroutine, and got nil")
	}
	return c(t)
}

// Spawn queues c as a new task, behind everything that is ready. The caller
// carries on: the new task starts only after the caller has paused.
func (t *Task) Spawn(c Coro, opts ...TaskOption) *Task {
	return t.Loop().Spawn(c, opts...)
}

// Spawn queues c as a new task. It starts once the loop runs.
func (l *EventLoop) Spawn(c Coro, opts ...TaskOption) *Task {
	return l.spawn(c, l.current(), opts)
}

func (l *EventLoop) spawn(c Coro, parent *Task, opts []TaskOption) *Task {
	if c == nil {
		panic("loop: a task needs a coroutine, and got nil")
	}
	t := &Task{coro: c, id: int(l.lastTask.Add(1))}
	t.loop = l
	if parent != nil {
		t.values, t.origin, t.scope = parent.values, parent.origin, parent.scope
	} else if t.values = l.inheritance(); l.inside() {
		t.scope = l.scope
	}
	t.noteOrigin()
	for _, opt := range opts {
		opt(t)
	}
	if parent != nil || l.inside() {
		t.admit()
	} else {
		l.callIn(t.admit)
	}
	return t
}

func (t *Task) admit() {
	l := t.loop
	if l.closed {
		t.finish(ErrClosed)
		l.warn("loop: " + t.String() + " will never run: its loop has closed")
		return
	}
	l.tasks.add(t)
	l.queue(t, nil)
}

// Loop returns the loop that the task belongs to.
func (t *Task) Loop() *EventLoop {
	if t == nil || t.loop == nil {
		panic(noTask)
	}
	return t.loop
}

// ID numbers the tasks of a loop from 1, in the order in which they were spawned.
func (t *Task) ID() int { return t.id }

// Done reports whether the task has finished.
func (t *Task) Done() bool { return t.done.Load() }

// Err returns the error that the task finished with, which then counts as
// retrieved. It is nil until the task has finished.
func (t *Task) Err() error {
	if !t.Done() {
		return nil
	}
	return t.retrieve()
}

// OnDone queues f as a callback once the task has finished.
func (t *Task) OnDone(f func()) {
	c := t.loop.newCallback("OnDone", f)
	t.loop.do(func() { t.listen(c) })
}

// Tasks returns the loop's unfinished tasks, oldest first. Call it from inside
// the loop, or while the loop is not running.
func (l *EventLoop) Tasks() []*Task { return l.tasks.all() }

// run is one step of the task, as the loop sees it. from is what woke it.
func (t *Task) run(from *future) {
	t.wake(from)
	if t.loop.observer != nil {
		t.loop.observer.stepping(t)
	}

	if t.carrier == nil {
		if t.wakeErr != nil { // cancelled before it began, so it never does
			t.end(t.wakeErr)
			return
		}
		t.carrier = t.loop.carrierFor(t)
	}
	if exited := t.loop.resume(t); exited {
		runtime.Goexit() // as if the coroutine had been an ordinary call
	}
}

// wake decides what the task's pause will return.
func (t *Task) wake(from *future) {
	t.awaiting, t.wakeErr = nil, nil
	if t.mustCancel {
		t.mustCancel, t.wakeErr = false, ErrCancelled
	} else if from != nil {
		t.wakeErr = from.retrieve()
	}
}

// pause ends a step, as the task sees it. The next step comes once a is
// complete or, if a is nil, on the next turn.
func (t *Task) pause(a awaitable) error {
	if t.killed {
		runtime.Goexit()
	}
	t.awaiting = a
	if t.loop.observer != nil || t.loop.watchdog.overdue() {
		t.reportPause()
	}
	if a == nil {
		t.loop.queue(t, nil)
	} else {
		a.outcome().listen(t)
		if t.mustCancel && a.cancel() {
			t.mustCancel = false
		}
	}
	t.carrier.switchTo(t.loop.successor())
	if t.carrier.wokenUnusually() {
		t.carrier.wakeUnusually()
	}
	return t.wakeErr
}

// end finishes the task with what its coroutine returned.
func (t *Task) end(err error) {
	l := t.loop
	if err == nil && t.mustCancel {
		err = ErrCancelled
	}
	if l.watchdog.overdue() {
		t.warnSlow("")
	}
	t.carrier, t.nap, t.awaiting = nil, nil, nil
	l.tasks.remove(t)
	if l.observer != nil {
		l.observer.finished(t, err)
	}
	t.finish(err)
	if t.failed() {
		l.noteFailure(t)
	}
}

// isCaller reports whether the calling code is the task's own coroutine.
func (t *Task) isCaller() bool {
	return t != nil && t.goroutine.Load() == goroutine.ID()
}

// A taskList holds tasks in order, and lets any of them leave at no cost.
type taskList struct{ first, last *Task }

func (list *taskList) add(t *Task) {
	if t.previous = list.last; list.last == nil {
		list.first = t
	} else {
		list.last.next = t
	}
	list.last = t
}

func (list *taskList) remove(t *Task) {
	if t.previous == nil {
		list.first = t.next
	} else {
		t.previous.next = t.next
	}
	if t.next == nil {
		list.last = t.previous
	} else {
		t.next.previous = t.previous
	}
	t.previous, t.next = nil, nil
}

func (list *taskList) all() (tasks []*Task) {
	for t := list.first; t != nil; t = t.next {
		tasks = append(tasks, t)
	}
	return tasks
}
