package loop

import "time"

// Sleep waits for d, counted from the moment it is awaited, while other tasks
// run. Sleep(0) sets no timer: it goes to the back of the ready queue, and so
// lets everything else that is ready have one turn.
func Sleep(d time.Duration) Coro {
	if d <= 0 {
		return yield
	}
	return func(t *Task) error { return sleep(t, d) }
}

func yield(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	if t.scope != nil {
		if n := t.newNap(); t.scope.divert(&n.timer, 0) {
			return n.take()
		}
	}
	return t.pause(nil)
}

// A nap is a future that a timer completes.
type nap struct {
	future
	timer  Timer
	length time.Duration
	task   *Task
}

func sleep(t *Task, d time.Duration) error {
	if !t.isCaller() {
		return t.misused()
	}
	if t.nap == nil {
		t.nap = t.newNap()
	}
	n := t.nap
	n.done.Store(false)
	n.timer.spent.Store(false)
	n.length, n.timer.due = d, t.loop.after(d)
	n.timer.set(d)
	return n.take()
}

func (t *Task) newNap() *nap {
	n := &nap{task: t}
	n.loop, n.timer.loop, n.timer.job, n.timer.index = t.loop, t.loop, n, -1
	return n
}

func (n *nap) take() error {
	err := n.task.pause(n)
	if err != nil {
		n.timer.Cancel()
		n.task.nap = nil // not for reuse: its timer may still stand in the ready queue
	}
	return err
}

func (n *nap) run(*future) { n.finish(nil) }

func (n *nap) describe(*future) string {
	return n.task.Name() + "'s " + n.explain().text + " is over"
}

// explain does without fmt, whose depth would make each observed task's stack grow.
func (n *nap) explain() reason {
	return reason{text: "Sleep(" + n.length.String() + ")", timer: n.timer.id}
}
