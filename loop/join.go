package loop

// Join waits for task and returns its error. If the task has finished, Join
// does not yield. Cancelling the waiter cancels task too; [Shield] does not.
func Join(task *Task) Coro {
	return func(t *Task) error {
		t.mustBeAbleToWaitFor(task, "Join")
		if task.Done() {
			return t.outcomeOf(&task.future)
		}
		return t.waitFor(task)
	}
}

// waitFor pauses the task until a is complete.
func (t *Task) waitFor(a awaitable) error {
	if !t.isCaller() {
		return t.misused()
	}
	return t.pause(a)
}

func (t *Task) explain() reason { return reason{text: t.Name(), tasks: []*Task{t}} }

// Shield is like [Join], but cancelling the waiter leaves task running.
func Shield(task *Task) Coro {
	return func(t *Task) error {
		t.mustBeAbleToWaitFor(task, "Shield")
		if task.Done() {
			return t.outcomeOf(&task.future)
		}
		s := &shield{task: task}
		s.loop = t.loop
		task.listen(s)
		defer task.unlisten(s)
		return t.waitFor(s)
	}
}

// A shield is a second future that copies a task's outcome. It takes the
// cancellation in the task's place.
type shield struct {
	future
	task *Task
}

func (s *shield) run(*future) {
	if !s.done.Load() {
		s.finish(s.task.retrieve())
	}
}

func (s *shield) describe(*future) string { return "Shield hears that a task has finished" }

func (s *shield) explain() reason {
	return reason{text: "Shield(" + s.task.Name() + ")", tasks: []*Task{s.task}}
}
