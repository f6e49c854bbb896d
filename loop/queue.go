package loop

import (
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/fifo"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// An UntypedQueue is plumbing: the workings of [Queue], whose methods say what
// these do. Generic code may use only exported names: see [TypedSource].
type UntypedQueue struct {
	Capacity int // no limit unless it is positive

	values                    fifo.Queue[any]
	unfinished                int
	shutDown                  bool
	getters, putters, joiners waitList
	tag                       observer.Tag
}

// Len is [Queue.Len].
func (q *UntypedQueue) Len() int { return q.values.Len() }

// Full is [Queue.Full].
func (q *UntypedQueue) Full() bool { return q.Capacity > 0 && q.Len() >= q.Capacity }

// Put is [Queue.Put].
func (q *UntypedQueue) Put(value any) Coro {
	return func(t *Task) error {
		return q.retry(t, &q.putters, trace.ForRoom, func() bool { return q.TryPut(value) }, q.Full)
	}
}

// Get is [Queue.Get].
func (q *UntypedQueue) Get(t *Task) (value any, err error) {
	try := func() (ok bool) {
		value, ok = q.TryGet()
		return ok
	}
	err = q.retry(t, &q.getters, trace.ForValue, try, func() bool { return q.Len() == 0 })
	return value, err
}

// retry waits until try succeeds. Being woken reserves nothing, so it has to try again.
func (q *UntypedQueue) retry(t *Task, list *waitList, kind trace.WaitKind, try, blocked func() bool) error {
	if !t.isCaller() {
		return t.misused()
	}
	for !try() {
		if q.shutDown {
			return t.atOnce(ErrQueueShutDown)
		}
		if woken, err := list.wait(t, kind, q); err != nil {
			if woken && !blocked() {
				list.dismissFirst() // woken and then cancelled: pass the chance on
			}
			return err
		}
	}
	return nil
}

// TryPut is [Queue.TryPut].
func (q *UntypedQueue) TryPut(value any) bool {
	if q.shutDown || q.Full() {
		return false
	}
	q.values.Push(value)
	q.unfinished++
	changed(q, trace.Put, nil)
	q.getters.dismissFirst()
	return true
}

// TryGet is [Queue.TryGet].
func (q *UntypedQueue) TryGet() (any, bool) {
	if q.Len() == 0 {
		return nil, false
	}
	value := q.values.Pop()
	changed(q, trace.Got, nil)
	q.putters.dismissFirst()
	return value, true
}

// TaskDone is [Queue.TaskDone].
func (q *UntypedQueue) TaskDone() {
	if q.unfinished == 0 {
		panic(phrase.Sprintf("loop: Queue.TaskDone was called more often than Put"))
	}
	q.unfinished--
	changed(q, trace.Done, nil)
	if q.unfinished == 0 {
		q.joiners.wakeAll()
	}
}

// Join is [Queue.Join].
func (q *UntypedQueue) Join(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	if q.unfinished == 0 {
		return nil
	}
	_, err := q.joiners.wait(t, trace.ForJoin, q)
	return err
}

// Shutdown is [Queue.Shutdown].
func (q *UntypedQueue) Shutdown(immediate bool) {
	if q.shutDown = true; immediate {
		q.unfinished = max(0, q.unfinished-q.Len())
		q.values.Clear()
	}
	changed(q, trace.Closed, nil)
	if q.unfinished == 0 {
		q.joiners.wakeAll()
	}
	q.getters.wakeAll()
	q.putters.wakeAll()
}

// String is [Queue.String].
func (q *UntypedQueue) String() string {
	const shown = 10
	values := slices.Collect(q.values.All())
	if len(values) > shown {
		values = append(values[:shown], "…")
	}
	text := fmt.Sprint("Queue: ", values, ", length ", q.Len())
	if q.Capacity > 0 {
		text += fmt.Sprint(" of ", q.Capacity)
	}
	if q.shutDown {
		text += ", shut down"
	}
	return text + q.getters.summary("waiting to get") + q.putters.summary("waiting to put") + q.joiners.summary("waiting in Join")
}

func (q *UntypedQueue) state(l *EventLoop) trace.Object {
	state := trace.Object{
		Kind: trace.Queue, ID: l.hooks.observer.Number(&q.tag),
		Level: q.Len(), Capacity: q.Capacity, Unfinished: q.unfinished, Closed: q.shutDown,
	}
	if q.Capacity <= 0 {
		state.Capacity = trace.Unlimited
	}
	return state
}
