package loop

import "errors"

// A TaskGroup holds the tasks that a [Group] waits for.
type TaskGroup struct {
	parent   *Task
	children []*Task // oldest first; some may have finished
	running  int
	errs     []error
	empty    *emptying // what the parent waits for, once the body has returned

	aborting        bool // the children have been cancelled
	cancelledParent bool
	bodyReturned    bool
}

// Group runs body, and then waits for every task that was spawned on g, so that
// none outlives it. If a task or the body fails, the rest are cancelled, the
// body included. The result joins all their errors, as errors.Join does.
func Group(body func(t *Task, g *TaskGroup) error) Coro {
	return NamedAfter(body, func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		g := &TaskGroup{parent: t}
		// Even if the body panics, its tasks have to be waited for.
		return g.exit(protect(func() error { return body(t, g) }))
	})
}

// Spawn queues c as a task of the group. If the group is cancelling its tasks
// already, the new one is cancelled before it starts.
func (g *TaskGroup) Spawn(c Coro, opts ...TaskOption) *Task {
	if g.parent == nil || g.bodyReturned && g.running == 0 {
		panic("loop: this TaskGroup is not open: spawn on it only while its Group runs")
	}
	if !g.parent.loop.inside() {
		panic("loop: TaskGroup.Spawn was called from a plain goroutine: call in with CallSoon")
	}
	child := g.parent.Spawn(c, opts...)
	child.listen((*groupListener)(g))
	g.running++
	if len(g.children) > 2*g.running {
		g.children = unfinished(g.children)
	}
	g.children = append(g.children, child)
	if g.aborting {
		child.cancel()
	}
	return child
}

func (g *TaskGroup) abort() {
	if g.aborting {
		return
	}
	g.aborting = true
	for _, child := range g.children {
		child.cancel()
	}
}

// exit waits for the children, once the body has returned bodyErr.
func (g *TaskGroup) exit(bodyErr error) error {
	t := g.parent
	g.bodyReturned = true
	var cancellation error
	if bodyErr != nil {
		g.abort()
		if isCancellation(bodyErr) {
			cancellation, bodyErr = bodyErr, nil
		}
	}
	for g.running > 0 {
		g.empty = &emptying{group: g}
		g.empty.loop = t.loop
		if err := t.pause(g.empty); err != nil && !g.aborting {
			cancellation = err
			g.abort()
		}
	}

	if g.cancelledParent {
		t.Uncancel()
	}
	failure := errors.Join(append(g.errs, bodyErr)...)
	if failure == nil {
		return cancellation
	}
	// The errors take the place of a cancellation from outside, so ask again.
	if t.Cancelling() > 0 {
		t.Uncancel()
		t.cancel()
	}
	return failure
}

// A groupListener is a group as it hears from its children.
type groupListener TaskGroup

func (listener *groupListener) run(child *future) {
	g := (*TaskGroup)(listener)
	g.running--
	if g.running == 0 && g.empty != nil {
		g.empty.finish(nil)
	}
	if !child.failed() {
		return
	}
	g.errs = append(g.errs, child.retrieve())
	if !g.aborting {
		g.abort()
		g.cancelledParent = true
		g.parent.cancel()
	}
}

func (*groupListener) describe(*future) string { return "Group hears that a task has finished" }

// An emptying is a future that a group's last task completes.
type emptying struct {
	future
	group *TaskGroup
}

func (e *emptying) explain() reason { return waitingForTasks("Group", e.group.children) }
