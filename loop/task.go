// Reading, 2 of 6: a task.
//
// The toy's task was a generator and a waiter, and yielded whatever should be
// queued next. This one goes further in one way: it pauses on a future, and
// leaves it to the future to queue it again.

package loop

import "github.com/loopbook/loopbook/loop/internal/coroutine"

// A Coro is a coroutine: a function that can pause. It takes the task that it
// runs on, and pauses by calling that task's Await. Building one starts nothing.
type Coro func(t *Task) error

// A Task runs a coroutine on a loop, a step at a time. A step lasts from one
// pause to the next, and nothing else on the loop runs meanwhile.
type Task struct {
	future // how the task ends, and who waits for that

	awaiting     awaitable // what it has paused on
	wakeErr      error     // what that pause will return
	cancellation           // see cancel.go; mustCancel means that its next pause or step gets ErrCancelled

	stack       coroutine.Coroutine // Resume and Yield are iter.Pull's next and yield
	coro        Coro
	taskDetails // its number and name
}

// Await runs c on this task, and returns its error. It is an ordinary call:
// other tasks get to run only if c pauses, as [Sleep] does.
//
// Only the task's own coroutine may call it.
func (t *Task) Await(c Coro) error {
	if !t.isCaller() { // t is another task's, or this is another goroutine
		return t.misused()
	}
	need(c != nil, "Await needs a coroutine")
	return c(t)
}

// Spawn queues c as a new task, behind everything that is ready. The caller
// carries on: the new task starts only after the caller has paused.
func (t *Task) Spawn(c Coro, opts ...TaskOption) *Task {
	return t.Loop().Spawn(c, opts...)
}

// Spawn queues c as a new task. It starts once the loop runs.
func (l *EventLoop) Spawn(c Coro, opts ...TaskOption) *Task {
	t := l.newTask(c, opts)
	l.do(func() { // at once, unless another goroutine is calling
		if l.register(t) { // a closed loop refuses
			l.queue(t, nil)
		}
	})
	return t
}

// run gives the task one step. It is the toy's Execute.
func (t *Task) run(from *future) {
	t.wake(from)
	switch {
	case t.stack.Started():
		t.stack.Resume() // it goes on in yield, below
	case t.wakeErr != nil:
		t.finish(t.wakeErr) // cancelled before it began, so it never does
	default:
		t.start()
	}
}

// start calls the coroutine on a stack of its own, where it can pause.
func (t *Task) start() {
	err := ErrCancelled // stands if the coroutine never returns
	body := func() {
		defer catchPanic(&err)
		err = t.coro(t)
	}
	t.loop.stacks.Start(&t.stack, body, func() { t.finish(err) })
}

// pause waits for a. The task is then in no queue: only a remembers it, and
// queues it once it is complete.
func (t *Task) pause(a awaitable) error {
	t.awaiting = a
	return t.yield()
}

// yield ends a step. A task that awaits nothing queues itself at once, as the
// toy's did by yield(self).
func (t *Task) yield() error {
	if !t.isCaller() {
		return t.misused()
	}
	t.loop.hooks.pausing(t)
	if t.awaiting == nil {
		t.loop.queue(t, nil)
	} else {
		t.awaiting.outcome().addWaiter(t)
	}
	if t.mustCancel {
		t.deliverCancel()
	}
	t.stack.Yield() // other jobs run, until the loop comes to this task again
	return t.wakeErr
}

// wake decides what the task's pause will return: the outcome of what it waited for.
func (t *Task) wake(from *future) {
	switch {
	case t.mustCancel:
		t.mustCancel, t.wakeErr = false, ErrCancelled
	case from != nil:
		t.wakeErr = from.retrieve()
	default:
		t.wakeErr = nil
	}
	t.loop.hooks.resuming(t)
	t.awaiting = nil
}

// finish completes the task's own future, which queues its waiters.
func (t *Task) finish(err error) {
	if err == nil && t.mustCancel {
		err = ErrCancelled
	}
	t.loop.unregister(t, err)
	t.complete(err)
}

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
