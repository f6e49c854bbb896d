// Reading, 6 of 6: cancellation.
//
// The toy had no way to take a wait back. Here the way is the one that ends
// every wait: the future that the task has paused on is completed, only with
// ErrCancelled for its outcome.

package loop

// A cancellation is a task's record of being asked to stop.
type cancellation struct {
	cancelRequests int
	mustCancel     bool // no future could take the request, so the next step begins with it
	delivering     bool
}

// Cancel asks the task to stop: the Await in which it waits returns
// [ErrCancelled] on a later turn. It is a request. The task may clean up, even
// await again, and should then return the error. A task that has not started
// never does. Cancel reports false if the task has finished.
func (t *Task) Cancel() bool {
	l := t.Loop()
	unfinished := !t.Done()
	l.do(func() { t.cancel() })
	return unfinished
}

func (t *Task) cancel() bool {
	switch {
	case t.Done():
		return false
	case t.delivering:
		t.breakCycle()
	default:
		t.cancelRequests++
		t.loop.hooks.cancelRequested(t)
		t.deliverCancel()
	}
	return true
}

// deliverCancel cancels what the task waits for, whose end then wakes it. If
// that is another task, or a Gather of several, the request travels on down.
func (t *Task) deliverCancel() {
	defer t.loop.hooks.passingCancel(t)()
	t.mustCancel, t.delivering = false, true
	if t.awaiting == nil || !t.awaiting.cancel() {
		t.mustCancel = true // it is running, or on its way to the ready queue
	}
	t.delivering = false
}

// breakCycle wakes a task whose own cancellation has come back to it, because
// it waits for itself by way of others.
func (t *Task) breakCycle() {
	t.mustCancel = true
	if t.awaiting != nil {
		t.awaiting.outcome().removeWaiter(t)
		t.awaiting = nil
		t.loop.queue(t, nil)
	}
}

// Cancelled reports whether the task has finished by returning [ErrCancelled].
func (t *Task) Cancelled() bool { return t.Done() && isCancellation(t.err) }

// Cancelling counts the calls of Cancel that have not been withdrawn.
func (t *Task) Cancelling() int { return t.cancelRequests }

// Uncancel withdraws one call of Cancel, and returns how many remain. [WaitFor]
// and [Group] cancel their own task, and tell that from a cancellation that
// came from outside by this count.
func (t *Task) Uncancel() int {
	if t.cancelRequests > 0 {
		t.cancelRequests--
		if t.cancelRequests == 0 {
			t.mustCancel = false
		}
	}
	return t.cancelRequests
}
