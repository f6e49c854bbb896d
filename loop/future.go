// Reading, 3 of 6: a future.
//
// In the toy, a task that ended handed back its one waiter. A future is that
// idea set free from the task: anything can complete it, it has any number of
// waiters, and it tells them how things went.

package loop

import (
	"slices"
	"sync/atomic"
)

// A future is an outcome that is not there yet. It is the only thing a task can
// wait for: Sleep, Join, Gather and the rest differ in who completes the future.
type future struct {
	loop    *EventLoop
	waiters []job
	done    atomic.Bool
	err     error
	source  *Task // the task whose outcome this is, if it is one's
}

// addWaiter has j queued once f is complete, which may be now.
func (f *future) addWaiter(j job) {
	if f.done.Load() {
		f.loop.queue(j, f)
	} else {
		f.waiters = append(f.waiters, j)
	}
}

func (f *future) removeWaiter(j job) {
	f.waiters = slices.DeleteFunc(f.waiters, func(other job) bool { return other == j })
}

// complete gives f its outcome, and reports false if it has one already.
func (f *future) complete(err error) bool {
	if f.done.Load() {
		return false
	}
	f.err = err
	f.done.Store(true)
	f.queueWaiters()
	return true
}

// queueWaiters never runs a waiter. So whoever completes a future carries on
// undisturbed, and the waiters follow a turn later, in the order in which they came.
func (f *future) queueWaiters() {
	waiters := f.waiters
	f.waiters = waiters[:0]
	for _, j := range waiters {
		f.loop.queue(j, f)
	}
	clear(waiters)
}

// completeAs passes on the outcome of another future.
func (f *future) completeAs(other *future) {
	if !f.done.Load() {
		f.source = other.source
		f.complete(other.err)
	}
}

// retrieve hands the outcome to somebody who will deal with it. A task's error
// that is never retrieved is reported when the run ends.
func (f *future) retrieve() error {
	if f.err != nil && f.source != nil {
		f.source.retrieved.Store(true)
	}
	return f.err
}

// An awaitable is a future, perhaps with its own idea of being cancelled.
type awaitable interface {
	outcome() *future
	// cancel is asked of what a cancelled task waits for. It reports whether
	// it will see to it that the task is woken.
	cancel() bool
}

func (f *future) outcome() *future { return f }

func (f *future) cancel() bool { return f.complete(ErrCancelled) }
