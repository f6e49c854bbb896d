package loop

// Cancel asks the task to stop: the Await in which it waits returns
// [ErrCancelled] on a later turn. It is a request. The task may clean up, even
// await again, and should then return the error. A task that has not started
// never does. Cancel reports false if the task has finished.
func (t *Task) Cancel() bool {
	if t.Loop().inside() {
		return t.cancel()
	}
	pending := !t.Done()
	t.loop.callIn(func() { t.cancel() })
	return pending
}

func (t *Task) cancel() bool {
	if t.Done() {
		return false
	}
	if t.passingCancel {
		t.breakCycle()
		return true
	}
	t.cancelRequests++
	if t.loop.observer != nil {
		t.loop.observer.cancelRequested(t)
	}
	// The request goes to what the task waits for, whose end then wakes it.
	if t.awaiting != nil {
		t.passingCancel = true
		passed := t.awaiting.cancel()
		t.passingCancel = false
		if passed {
			return true
		}
	}
	t.mustCancel = true
	return true
}

// breakCycle wakes a task whose own cancellation has come back to it, because
// it waits for itself by way of others.
func (t *Task) breakCycle() {
	t.mustCancel = true
	if t.awaiting != nil {
		t.awaiting.outcome().unlisten(t)
		t.awaiting = nil
		t.loop.queue(t, nil)
	}
}

// Cancelled reports whether the task has finished by returning [ErrCancelled].
func (t *Task) Cancelled() bool { return t.cancelled() }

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
