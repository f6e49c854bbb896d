package loop

import "container/list"

// A Queue passes values from task to task, first in, first out. It is what a
// channel is to goroutines, but waiting for it lets the loop run other tasks.
// The zero value is an empty queue with no limit.
type Queue[T any] struct {
	capacity   int
	items      []T
	getters    list.List // of *Promise
	putters    list.List
	unfinished int
	finished   Event
}

// NewQueue returns a queue that holds up to capacity values. Zero means no limit.
func NewQueue[T any](capacity int) *Queue[T] { return &Queue[T]{capacity: capacity} }

// Len returns the number of values in the queue.
func (q *Queue[T]) Len() int { return len(q.items) }

// Empty reports whether Get would have to wait.
func (q *Queue[T]) Empty() bool { return len(q.items) == 0 }

// Full reports whether Put would have to wait.
func (q *Queue[T]) Full() bool { return q.capacity > 0 && len(q.items) >= q.capacity }

// Put adds value, once there is room. If there is, it does not yield.
func (q *Queue[T]) Put(value T) Coro {
	return func(t *Task) error {
		for !q.TryPut(value) {
			if err := waitInLine(t, &q.putters, "room in a Queue", q.Full); err != nil {
				return err
			}
		}
		return nil
	}
}

// Get is an [Async] that takes the oldest value, once there is one. If there
// is, it does not yield.
func (q *Queue[T]) Get(t *Task) (T, error) {
	for {
		value, ok := q.TryGet()
		if ok {
			return value, nil
		}
		if err := waitInLine(t, &q.getters, "a value from a Queue", q.Empty); err != nil {
			return value, err
		}
	}
}

// TryPut adds value if there is room, and reports whether there was.
func (q *Queue[T]) TryPut(value T) bool {
	if q.Full() {
		return false
	}
	q.items = append(q.items, value)
	q.unfinished++
	q.finished.Clear()
	wakeNextInLine(&q.getters)
	return true
}

// TryGet takes the oldest value, and reports whether there was one.
func (q *Queue[T]) TryGet() (T, bool) {
	var zero T
	if q.Empty() {
		return zero, false
	}
	value := q.items[0]
	q.items[0] = zero
	q.items = q.items[1:]
	wakeNextInLine(&q.putters)
	return value, true
}

// TaskDone says that a value taken from the queue has been dealt with.
func (q *Queue[T]) TaskDone() {
	if q.unfinished == 0 {
		panic("loop: Queue.TaskDone was called more often than Put")
	}
	q.unfinished--
	if q.unfinished == 0 {
		q.finished.Set()
	}
}

// Join is a [Coro] that waits until TaskDone has been called for every value put.
func (q *Queue[T]) Join(t *Task) error {
	if q.unfinished == 0 {
		return nil
	}
	return t.Await(q.finished.Wait)
}

// waitInLine waits to be woken by wakeNextInLine. Being woken reserves nothing:
// the caller has to look again.
func waitInLine(t *Task, waiters *list.List, what string, blocked func() bool) error {
	p := &Promise{Describe: func() string { return what }}
	place := waiters.PushBack(p)
	defer waiters.Remove(place)
	err := t.Await(p.Wait)
	if err != nil && !p.Cancelled() && !blocked() {
		wakeNextInLine(waiters) // woken and then cancelled: pass the turn on
	}
	return err
}

func wakeNextInLine(waiters *list.List) {
	for waiters.Len() > 0 {
		if waiters.Remove(waiters.Front()).(*Promise).Resolve(nil) {
			return
		}
	}
}
