package loop

import "fmt"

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
		if until < AllDone || until > FirstError {
			panic(fmt.Sprintf("loop: Wait needs AllDone, FirstDone or FirstError, and got %d", until))
		}
		if len(tasks) == 0 {
			return nil
		}
		w := &watch{until: until, tasks: tasks, left: len(tasks)}
		w.loop = t.loop
		defer t.listenToAll(tasks, w, "Wait")()
		return t.waitFor(w)
	}
}

// listenToAll has j queued as each task finishes, until stop is called.
func (t *Task) listenToAll(tasks []*Task, j job, verb string) (stop func()) {
	for _, task := range tasks {
		t.mustBeAbleToWaitFor(task, verb)
	}
	for _, task := range tasks {
		if task.loop == t.loop {
			task.listen(j)
		} else { // it finished on an earlier loop
			t.loop.queue(j, &task.future)
		}
	}
	return func() {
		for _, task := range tasks {
			if !task.Done() {
				task.unlisten(j)
			}
		}
	}
}

// A watch is a future that completes when its condition holds.
type watch struct {
	future
	until Until
	tasks []*Task
	left  int
}

func (w *watch) run(task *future) {
	w.left--
	if w.left == 0 || w.until == FirstDone || w.until == FirstError && task.failed() {
		w.finish(nil)
	}
}

func (w *watch) describe(*future) string { return "Wait hears that a task has finished" }

func (w *watch) explain() reason { return waitingForTasks("Wait", w.tasks) }
