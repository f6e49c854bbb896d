package loop

import "github.com/loopbook/loopbook/internal/phrase"

// Until says when [Wait] has waited long enough.
type Until int

// The conditions of Wait.
const (
	AllDone    Until = iota // every task has finished
	FirstDone               // any task has finished
	FirstError              // any task has failed (a cancellation is no failure), or all have finished
)

// Wait waits for tasks that are running already. It cancels none of them and
// returns none of their errors: ask each for [Task.Done] and [Task.Err].
func Wait(until Until, tasks ...*Task) Coro {
	return func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		if until < AllDone || until > FirstError {
			t.refuse(phrase.Sprintf("Wait got %d", int(until)), phrase.Sprintf("it needs AllDone, FirstDone or FirstError"))
		}
		if len(tasks) == 0 {
			return nil
		}
		w := &watch{future: future{loop: t.loop}, waiter: t, until: until, tasks: tasks, left: len(tasks)}
		defer t.addWaiterToAll(tasks, w, "Wait")()
		return t.pause(w)
	}
}

// A watch is a future that completes when its condition holds.
type watch struct {
	future
	waiter *Task
	until  Until
	tasks  []*Task
	left   int
}

func (w *watch) run(task *future) {
	w.left--
	if w.left == 0 || w.until == FirstDone || w.until == FirstError && isFailure(task.err) {
		w.complete(nil)
	}
}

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
		a := &arrivals{waiter: t, expected: make(map[*Task]bool, len(tasks))}
		defer t.addWaiterToAll(tasks, a, "AsCompleted")()
		for _, task := range tasks {
			a.expected[task] = true
		}
		for range len(a.expected) {
			if len(a.finished) == 0 {
				a.next = &arrival{future{loop: t.loop}, tasks}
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
	waiter   *Task
	expected map[*Task]bool
	finished []*Task
	next     *arrival
}

// An arrival is a future that the next of tasks to finish completes.
type arrival struct {
	future
	tasks []*Task
}

func (a *arrivals) run(from *future) {
	task := from.source
	if !a.expected[task] { // it was listed twice
		return
	}
	delete(a.expected, task)
	a.finished = append(a.finished, task)
	if a.next != nil {
		a.next.complete(nil)
	}
}

// addWaiterToAll has j queued as each task finishes, until remove is called.
func (t *Task) addWaiterToAll(tasks []*Task, j job, verb string) (remove func()) {
	for _, task := range tasks {
		t.mustBeAbleToWaitFor(task, verb)
	}
	for _, task := range tasks {
		if task.loop == t.loop {
			task.addWaiter(j)
		} else { // it finished on an earlier loop
			t.loop.queue(j, &task.future)
		}
	}
	return func() {
		for _, task := range tasks {
			if !task.Done() {
				task.removeWaiter(j)
			}
		}
	}
}
