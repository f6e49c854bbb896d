package durable

import (
	"errors"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// Workflow runs body under id, or resumes it if the store has a history for id.
// What body returns is final. To run a finished workflow again replays it: body
// is given its old results, no step runs, and the outcome is the same.
//
// Body runs as a task of its own, and tasks that it leaves behind are cancelled.
// If the awaiting task is cancelled, or something panics, the workflow stops and
// stays unfinished, as after a crash.
func (s *Store) Workflow(id string, body loop.Coro, opts ...WorkflowOption) loop.Coro {
	return func(t *loop.Task) error {
		if body == nil {
			panic(phrase.Sprintf("durable: Workflow needs a coroutine, and got nil"))
		}
		if id == "" {
			return errors.New(`durable: a workflow needs an ID, such as "order-7"`)
		}
		if outer, ok := t.Value(placeKey{}).(*run); ok {
			return outer.refuse(t, phrase.Errorf("%w: workflow %q is directly inside workflow %q; put it in a step", ErrMisplaced, id, outer.id))
		}
		chosen := settings{scheme: schemeOrdered}
		for _, opt := range opts {
			opt(&chosen)
		}
		if err := s.claim(id); err != nil {
			return err
		}
		r := newRun(s, id, t, chosen)
		defer r.release()
		return r.supervise(body)
	}
}

// A WorkflowOption configures one run of a workflow.
type WorkflowOption func(*settings)

type settings struct {
	scheme                  string
	crashBefore, crashAfter int64 // 0 for never
	watch                   func(label, step string)
}

// CounterOnly replays by step ID alone, as DBOS does, and ignores the order of
// completions. It is here to be watched failing: gathered branches of two steps
// each can silently get each other's results.
func CounterOnly() WorkflowOption {
	return func(s *settings) { s.scheme = schemeCounter }
}

// CrashAfter ends the run with [ErrCrashed] once checkpoint n is stored, before
// the workflow sees it. Checkpoints count from 1, over all of a workflow's runs.
//
// The workflow's code is then unwound: its awaits return errors, and no step
// begins. That of a step which had failed wraps the step's error too.
func CrashAfter(n int) WorkflowOption {
	return func(s *settings) { s.crashAfter = crashPoint("CrashAfter", n) }
}

// CrashBefore ends the run with [ErrCrashed] at the worst moment: the work for
// checkpoint n is done, and the checkpoint is not stored.
func CrashBefore(n int) WorkflowOption {
	return func(s *settings) { s.crashBefore = crashPoint("CrashBefore", n) }
}

func crashPoint(option string, n int) int64 {
	if n < 1 {
		panic(phrase.Sprintf("durable: %s(%d): checkpoints count from 1", option, n))
	}
	return int64(n)
}
