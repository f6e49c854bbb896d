package loop

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// A TaskGroup holds the tasks that a [Group] waits for.
type TaskGroup struct {
	parent   *Task
	children []*Task // oldest first; some may have finished
	running  int
	errs     []error   // all but bare cancellations
	end      *groupEnd // what the parent waits for, once the body has returned

	aborting        bool // the children have been cancelled
	why             trace.Cause
	cancelledParent bool
	bodyReturned    bool
}

// A groupEnd is a future that a group's last task completes.
type groupEnd struct {
	future
	group *TaskGroup
}

// Group runs body, and then waits for every task that was spawned on g, so that
// none outlives it. If a task or the body fails, the rest are cancelled, the
// body included. The result joins all their errors, as errors.Join does, with
// those that they met in cleaning up.
func Group(body func(t *Task, g *TaskGroup) error) Coro {
	return NamedAfter(body, func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		need(body != nil, "Group needs a function")
		g := &TaskGroup{parent: t}
		before := t.Cancelling()
		// Even if the body panics, its tasks have to be waited for.
		bodyErr := protect(func() error { return body(t, g) })
		return g.result(bodyErr, g.wait(bodyErr), before)
	})
}

// Spawn queues c as a task of the group. If the group is cancelling its tasks
// already, the new one is cancelled before it starts.
func (g *TaskGroup) Spawn(c Coro, opts ...TaskOption) *Task {
	if g == nil || g.parent == nil || g.bodyReturned && g.running == 0 {
		panic(phrase.Sprintf("loop: this TaskGroup is not open: spawn on it only while its Group runs"))
	}
	if !g.parent.loop.inside() {
		panic(phrase.Sprintf("loop: TaskGroup.Spawn was called from a plain goroutine: call in with CallSoon"))
	}
	child := g.parent.Spawn(c, opts...)
	child.addWaiter(g)
	g.running++
	if len(g.children) > 2*g.running {
		g.children = unfinished(g.children)
	}
	g.children = append(g.children, child)
	if g.aborting {
		child.loop.cancelAll([]*Task{child}, g.why)
	}
	return child
}

// String counts the group's unfinished tasks.
func (g *TaskGroup) String() string {
	return fmt.Sprintf("TaskGroup: %d unfinished", len(unfinished(g.children)))
}

// run is queued by each child's end.
func (g *TaskGroup) run(child *future) {
	g.running--
	if g.running == 0 && g.end != nil {
		g.end.complete(nil)
	}
	if child.err != nil && child.err != ErrCancelled {
		g.errs = append(g.errs, child.retrieve())
	}
	if isFailure(child.err) && !g.aborting {
		g.abort(child.source.id)
		g.cancelledParent = true
		child.loop.cancelAll([]*Task{g.parent}, g.why)
	}
}

// abort cancels the children, because of the task with that ID if one failed.
func (g *TaskGroup) abort(failed int) {
	if !g.aborting {
		g.aborting, g.why = true, trace.Cause{Kind: trace.ByGroup, Task: g.parent.id, Failed: failed}
		g.parent.loop.cancelAll(g.children, g.why)
	}
}

// wait waits for the children, once the body has returned bodyErr. It reports
// whether a cancellation ended the body or began the abort.
func (g *TaskGroup) wait(bodyErr error) (cancelled bool) {
	t := g.parent
	g.bodyReturned, cancelled = true, isCancellation(bodyErr)
	if cancelled {
		g.abort(0)
	} else if bodyErr != nil {
		g.abort(t.id)
	}
	for g.running > 0 {
		g.end = &groupEnd{future{loop: t.loop}, g}
		if err := t.pause(g.end); err != nil && !g.aborting {
			cancelled = true
			g.abort(0)
		}
	}
	if g.cancelledParent {
		t.loop.hooks.withdrawing(t, g.why)
		t.Uncancel()
	}
	return cancelled
}

// result joins the errors. Before is the parent's Cancelling as the group began.
func (g *TaskGroup) result(bodyErr error, cancelled bool, before int) error {
	t, errs := g.parent, g.errs
	if bodyErr != nil && bodyErr != ErrCancelled {
		errs = append(errs, bodyErr)
	}
	switch failed := slices.ContainsFunc(errs, isFailure); {
	case !failed && !cancelled:
		return nil
	case !failed && len(errs) == 0:
		return ErrCancelled
	case !failed && len(errs) == 1:
		return errs[0]
	case !failed, t.Cancelling() > before && !slices.ContainsFunc(errs, func(err error) bool { return !isCancellation(err) }):
		return errors.Join(errs...) // a cancellation from outside goes on, with all that was added to it
	}

	// The errors take the place of a cancellation from outside, so ask again.
	if t.Cancelling() > 0 {
		var why trace.Cause
		if o := t.loop.hooks.observer; o != nil {
			why = o.LastCancel(t.id, t.Cancelling())
		}
		t.Uncancel()
		t.loop.cancelAll([]*Task{t}, why)
	}
	for i, err := range errs {
		errs[i] = absorb(err)
	}
	return errors.Join(errs...)
}
