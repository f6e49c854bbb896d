package loop

import "fmt"

// A Future is a result that is not there yet. [Start] returns one that a task
// completes. The zero value is one to complete by hand, from any goroutine, with
// Resolve or Fail.
type Future[T any] struct {
	promise Promise
	task    *Task
	result  T // the task's
}

// NewFuture returns a future to complete by hand.
func NewFuture[T any]() *Future[T] { return &Future[T]{} }

// Start is [Task.Spawn] for a coroutine with a result.
func Start[T any](t *Task, a Async[T], opts ...TaskOption) *Future[T] {
	f := &Future[T]{}
	f.task = t.Spawn(Into(&f.result, a), opts...)
	return f
}

// Result is an [Async] that waits for the result. If that is there already, it
// does not yield. Cancelling the waiter cancels the future.
func (f *Future[T]) Result(t *Task) (T, error) {
	var zero T
	if f.task != nil {
		if err := t.Await(Join(f.task)); err != nil {
			return zero, err
		}
		return f.result, nil
	}
	if err := t.Await(f.promise.Wait); err != nil {
		return zero, err
	}
	return *f.promise.Value().(*T), nil
}

// Resolve completes the future with value, and queues those who wait for it. It
// reports false, and changes nothing, if the future was complete.
func (f *Future[T]) Resolve(value T) bool { return f.byHand().Resolve(&value) }

// Fail is like Resolve, with an error for the outcome.
func (f *Future[T]) Fail(err error) bool { return f.byHand().Fail(err) }

func (f *Future[T]) byHand() *Promise {
	if f.task != nil {
		panic("loop: this Future came from Start, so only its task can complete it")
	}
	return &f.promise
}

// Cancel cancels the future, or its task. It reports false if it came too late.
func (f *Future[T]) Cancel() bool {
	if f.task != nil {
		return f.task.Cancel()
	}
	return f.promise.Cancel()
}

// Done reports whether the future is complete.
func (f *Future[T]) Done() bool {
	if f.task != nil {
		return f.task.Done()
	}
	return f.promise.Done()
}

// Task returns the task that [Start] spawned, for [Wait] or [Shield]. It is nil
// for a future that is completed by hand.
func (f *Future[T]) Task() *Task { return f.task }

// String gives the future's outcome, or says that it is pending.
func (f *Future[T]) String() string {
	if !f.Done() {
		return "Future: pending"
	}
	result, err := &f.result, f.promise.Err()
	if f.task != nil {
		err = f.task.Err()
	} else if err == nil {
		result = f.promise.Value().(*T)
	}
	switch err {
	case nil:
		return fmt.Sprintf("Future: resolved with %v", *result)
	case ErrCancelled:
		return "Future: cancelled"
	}
	return "Future: failed: " + err.Error()
}
