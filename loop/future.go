package loop

import (
	"slices"
	"sync/atomic"
)

// A future is an outcome that is not there yet. It is the only thing a task can
// wait for: Sleep, Join, Gather and the rest differ in who completes the future.
type future struct {
	loop      *EventLoop
	err       error
	done      atomic.Bool
	retrieved atomic.Bool // somebody has seen err

	// The jobs to queue on completion, in order. Most futures have just one.
	listener job
	others   []job
}

// An awaitable is a future with its own idea of being cancelled.
type awaitable interface {
	outcome() *future
	// cancel is asked of what a cancelled task waits for. It reports whether
	// the task can count on being woken.
	cancel() bool
	explain() reason
}

// A reason says what a task waits for.
type reason struct {
	text  string
	tasks []*Task
	timer int
}

func (f *future) outcome() *future { return f }

func (f *future) cancel() bool { return f.finish(ErrCancelled) }

// finish completes f, unless it is complete. It never calls a listener: it
// queues them, so whoever completes a future carries on undisturbed.
func (f *future) finish(err error) bool {
	if f.done.Load() {
		return false
	}
	f.err = err
	f.done.Store(true)
	if f.listener != nil {
		f.loop.queue(f.listener, f)
	}
	for _, j := range f.others {
		f.loop.queue(j, f)
	}
	f.listener, f.others = nil, nil
	return true
}

// listen has j queued once f is complete, which may be now.
func (f *future) listen(j job) {
	switch {
	case f.done.Load():
		f.loop.queue(j, f)
	case f.listener == nil && len(f.others) == 0:
		f.listener = j
	default:
		f.others = append(f.others, j)
	}
}

func (f *future) unlisten(j job) {
	if f.listener == j {
		f.listener = nil
	}
	f.others = slices.DeleteFunc(f.others, func(other job) bool { return other == j })
}

// retrieve returns the error of a complete future to somebody who will deal with it.
func (f *future) retrieve() error {
	if f.err != nil {
		f.retrieved.Store(true)
	}
	return f.err
}

func (f *future) cancelled() bool { return f.done.Load() && isCancellation(f.err) }

func (f *future) failed() bool { return f.done.Load() && f.err != nil && !isCancellation(f.err) }
