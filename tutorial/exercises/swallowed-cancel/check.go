// Package swallowedcancel checks the exercise swallowed-cancel.
package swallowedcancel

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

const latency = 2 * time.Second

// Check wants ordinary failures retried, and a cancellation passed on at once.
func Check(tr *trial.Trial, retry func(attempts int, call loop.Coro) loop.Coro) {
	for _, attempts := range []int{3, 1, 5} {
		for failures := range attempts + 1 {
			tr.Case("`attempts` = %d, and a call that works at try %d", attempts, failures+1)
			s := &service{failures: failures, failure: trial.ErrOutOfOrder}
			run := tr.Run(retry(attempts, s.call))
			tr.Equal("the number of calls", s.calls, min(failures+1, attempts))
			if failures < attempts {
				tr.Equal("the error", run.Err, nil)
			} else {
				tr.Reported(run.Err, trial.ErrOutOfOrder)
			}
		}
	}

	const attempts = 3
	for _, limit := range []time.Duration{time.Second, latency + time.Microsecond, 3 * time.Second, 5 * time.Second} {
		for _, way := range []struct {
			about string
			limit func(time.Duration, loop.Coro) loop.Coro
			want  error
		}{
			{"%d attempts at a call that fails after %v, and a timeout of %v", loop.WaitFor, loop.ErrTimeout},
			{"%d attempts at a call that fails after %v, and a `Cancel` after %v", trial.CancelAfter, loop.ErrCancelled},
		} {
			tr.Case(way.about, attempts, latency, limit)
			s := &service{failures: attempts, failure: trial.ErrOutOfOrder}
			run := tr.Run(way.limit(limit, retry(attempts, s.call)))
			if s.calledAfterCancel {
				tr.Fail("At %v the call returned `loop.ErrCancelled`, and `retry` made the call again.", limit)
			}
			tr.Equal("when it gave up", run.Elapsed, limit)
			tr.Suspect(run.Err != nil && !errors.Is(run.Err, loop.ErrCancelled) && strings.Contains(run.Err.Error(), loop.ErrCancelled.Error()),
				"Your error has the text of `loop.ErrCancelled` but does not wrap it, so the loop cannot tell that it is a cancellation. Return that error itself, or wrap it with `%w`.")
			tr.Equal("the error", run.Err, way.want)
		}
	}

	// The page mentions none of these, so they earn only a remark.
	tr.Case("a call that wraps its errors")
	s := &service{failures: attempts, failure: trial.ErrOutOfOrder}
	tr.Run(loop.WaitFor(time.Second, retry(attempts, func(t *loop.Task) error { return fmt.Errorf("calling: %w", s.call(t)) })))
	if s.calledAfterCancel {
		tr.Remark("A call may wrap the cancellation in an error of its own, and then your `retry` tries again. `errors.Is` sees through the wrapping.")
	}
	tr.Case("a call that fails with a timeout of its own")
	s = &service{failures: 1, failure: loop.ErrTimeout}
	if tr.Run(retry(attempts, s.call)); s.calls == 1 {
		tr.Remark("Your `retry` also gives up at `loop.ErrTimeout`. That comes from a timeout inside the call, and is worth another attempt.")
	}
	tr.Case("a coroutine from `retry` that is awaited twice")
	s = &service{failures: 2 * attempts, failure: trial.ErrOutOfOrder}
	retrying := retry(attempts, s.call)
	tr.Run(retrying)
	if tr.Run(retrying); s.calls < 2*attempts {
		tr.Remark("Awaited a second time, your coroutine makes fewer attempts. Count them in a variable inside it, so that each run starts afresh.")
	}
}

// A service fails its first calls.
type service struct {
	failures int
	failure  error

	calls                        int
	cancelled, calledAfterCancel bool
}

func (s *service) call(t *loop.Task) error {
	s.calls++
	s.calledAfterCancel = s.cancelled
	if err := t.Await(loop.Sleep(latency)); err != nil {
		s.cancelled = true
		return err
	}
	if s.calls <= s.failures {
		return s.failure
	}
	return nil
}
