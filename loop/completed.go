package loop

// AsCompleted ranges over tasks in the order in which they finish, each with its
// error. It waits on t, the caller's own task:
//
//	for task, err := range loop.AsCompleted(t, a, b, c) { ... }
//
// If t is cancelled meanwhile, the last pair is a nil task and [ErrCancelled].
// Leaving early cancels nothing.
func AsCompleted(t *Task, tasks ...*Task) func(yield func(*Task, error) bool) {
	return func(yield func(*Task, error) bool) {
		if !t.isCaller() {
			yield(nil, t.misused())
			return
		}
		a := &arrivals{expected: make(map[*future]*Task, len(tasks))}
		defer t.listenToAll(tasks, a, "AsCompleted")()
		for _, task := range tasks {
			a.expected[&task.future] = task
		}
		for range len(a.expected) {
			if len(a.finished) == 0 {
				a.next = &arrival{tasks: tasks}
				a.next.loop = t.loop
				if err := t.pause(a.next); err != nil {
					yield(nil, err)
					return
				}
			}
			task := a.finished[0]
			a.finished = a.finished[1:]
			if !yield(task, task.retrieve()) {
				return
			}
		}
	}
}

// arrivals lines tasks up as they finish.
type arrivals struct {
	expected map[*future]*Task
	finished []*Task
	next     *arrival
}

func (a *arrivals) run(from *future) {
	task, expected := a.expected[from]
	if !expected { // it was listed twice
		return
	}
	delete(a.expected, from)
	a.finished = append(a.finished, task)
	if a.next != nil {
		a.next.finish(nil)
	}
}

func (a *arrivals) describe(*future) string { return "AsCompleted hears that a task has finished" }

// An arrival is a future that the next task to finish completes.
type arrival struct {
	future
	tasks []*Task
}

func (a *arrival) explain() reason { return waitingForTasks("AsCompleted", a.tasks) }
