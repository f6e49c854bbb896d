package loop

// Join waits for task and returns its error. If the task has finished, Join
// does not yield. Cancelling the waiter cancels task too; [Shield] does not.
func Join(task *Task) Coro {
	return func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		t.mustBeAbleToWaitFor(task, "Join")
		if task.Done() {
			return t.outcomeOf(&task.future)
		}
		return t.pause(task)
	}
}

// Shield is like [Join], but cancelling the waiter leaves task running.
func Shield(task *Task) Coro {
	return func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		t.mustBeAbleToWaitFor(task, "Shield")
		if task.Done() {
			return t.outcomeOf(&task.future)
		}
		s := &shield{future: future{loop: t.loop}, task: task, waiter: t}
		task.addWaiter(s)
		defer task.removeWaiter(s)
		return t.pause(s)
	}
}

// A shield is a second future that copies a task's outcome. It takes the
// cancellation in the task's place.
type shield struct {
	future
	task, waiter *Task
}

func (s *shield) run(task *future) { s.completeAs(task) }
