package notebook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/worker"
)

// insistAfter is how long a cell may ignore Stop before a second one, which
// replaces the worker process.
const insistAfter = 1500 * time.Millisecond

// A session runs a notebook's cells on a worker process of its own.
type session struct {
	worker    *worker.Supervisor
	cellLimit time.Duration // 0 for none
	readLine  func(cancel <-chan struct{}) (string, error)
	count     int // of the cells begun
}

// runnable reports whether Run All would send the cell to the kernel.
func (c cell) runnable() bool {
	return c.isCode() && !c.hasTag(tagSkip) && strings.TrimSpace(c.source()) != ""
}

// execute runs one cell, and presses Stop when ctx ends or the cell's time is
// up. If that is what ended the cell, stopped says why.
func (s *session) execute(ctx context.Context, source string, output worker.Output) (outcome eval.Outcome, stopped error) {
	ctx, cancel := withLimit(ctx, s.cellLimit, "the cell")
	defer cancel()
	s.count++
	job := worker.Job{Cell: eval.Cell{Number: s.count, Source: source}, Output: output, ReadLine: s.readLine}
	done := make(chan eval.Outcome)
	go func() { done <- s.worker.Execute(job) }()

	select {
	case outcome = <-done:
		return outcome, nil
	case <-ctx.Done():
	}
	for {
		s.worker.Interrupt()
		select {
		case outcome = <-done:
			if outcome.Failure == nil {
				return outcome, nil
			}
			return outcome, context.Cause(ctx)
		case <-time.After(insistAfter):
		}
	}
}

// withTimeout is a variable so that tests can say when time is up.
var withTimeout = context.WithTimeoutCause

func withLimit(ctx context.Context, limit time.Duration, what string) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return context.WithCancel(ctx)
	}
	return withTimeout(ctx, limit, fmt.Errorf("%s ran for longer than %s", what, limit))
}

// describe says in one line why the latest cell failed.
func (s *session) describe(failure *eval.Failure, stopped error) string {
	if stopped != nil {
		return fmt.Sprintf("In[%d] was stopped: %v", s.count, stopped)
	}
	message, _, _ := strings.Cut(failure.Message, "\n")
	if !strings.HasPrefix(message, failure.Name) {
		message = strings.TrimSuffix(failure.Name+": "+message, ": ")
	}
	return fmt.Sprintf("In[%d] failed: %s", s.count, message)
}
