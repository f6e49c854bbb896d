package loop

// A Queue passes values from task to task, first in, first out. It is what a
// channel is to goroutines, but waiting for it lets the loop run other tasks.
// The zero value is an empty queue with no limit.
type Queue[T any] struct{ untyped UntypedQueue }

// NewQueue returns a queue that holds up to capacity values. Zero means no limit.
func NewQueue[T any](capacity int) *Queue[T] {
	q := &Queue[T]{}
	q.untyped.Capacity = capacity
	return q
}

// Len returns the number of values in the queue.
func (q *Queue[T]) Len() int { return q.untyped.Len() }

// Empty reports whether the queue holds no value.
func (q *Queue[T]) Empty() bool { return q.Len() == 0 }

// Full reports whether the queue has no room.
func (q *Queue[T]) Full() bool { return q.untyped.Full() }

// Put adds value, once there is room. If there is, it does not yield.
func (q *Queue[T]) Put(value T) Coro { return q.untyped.Put(value) }

// Get is an [Async] that takes the oldest value, once there is one. If there
// is, it does not yield.
func (q *Queue[T]) Get(t *Task) (T, error) {
	boxed, err := q.untyped.Get(t)
	value, _ := boxed.(T)
	return value, err
}

// TryPut adds value if there is room and the queue is not shut down, and reports whether it did.
func (q *Queue[T]) TryPut(value T) bool { return q.untyped.TryPut(value) }

// TryGet takes the oldest value, and reports whether there was one.
func (q *Queue[T]) TryGet() (T, bool) {
	boxed, ok := q.untyped.TryGet()
	value, _ := boxed.(T)
	return value, ok
}

// TaskDone says that a value taken from the queue has been dealt with.
func (q *Queue[T]) TaskDone() { q.untyped.TaskDone() }

// Join is a [Coro] that waits until TaskDone has been called for every value put.
func (q *Queue[T]) Join(t *Task) error { return q.untyped.Join(t) }

// Shutdown is to a queue what close is to a channel. Put returns
// [ErrQueueShutDown] from now on, and so does Get once the queue is empty; that
// includes those who wait. With immediate, the values are dropped, and count as done.
func (q *Queue[T]) Shutdown(immediate bool) { q.untyped.Shutdown(immediate) }

// String shows the first values, and how many tasks wait.
func (q Queue[T]) String() string { return q.untyped.String() }
