package durable

import (
	"errors"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// A StepOption configures a step.
type StepOption func(*retry)

type retry struct {
	limit     int
	backoff   time.Duration
	retryable func(error) bool
}

// maxBackoff is where the doubling ends.
const maxBackoff = time.Hour

// Retry runs a failing step up to attempts times in all. It waits for backoff
// before the second attempt, and twice as long before each further one, up to an
// hour. Only the last outcome is stored, so after a crash the count begins
// again. A cancellation or a panic is never retried.
func Retry(attempts int, backoff time.Duration) StepOption {
	if attempts < 1 || backoff < 0 {
		panic(phrase.Sprintf("durable: Retry(%d, %v) needs at least 1 attempt, and a backoff that is not negative", attempts, backoff))
	}
	return func(r *retry) { r.limit, r.backoff = attempts, backoff }
}

// RetryIf limits [Retry] to the errors that retryable accepts.
func RetryIf(retryable func(err error) bool) StepOption {
	return func(r *retry) { r.retryable = retryable }
}

// attempt runs the step's code until it succeeds or may not be tried again.
func (s *step) attempt(t *loop.Task) error {
	for backoff := s.retry.backoff; ; backoff = max(backoff, 2*min(backoff, maxBackoff/2)) {
		s.attempts++
		err := t.Await(s.code)
		if err == nil || !s.mayRetry(t, err) {
			return err
		}
		if err := t.Await(loop.Sleep(backoff)); err != nil {
			return err
		}
	}
}

func (s *step) mayRetry(t *loop.Task, err error) bool {
	if s.attempts >= int64(s.retry.limit) || t.Cancelling() > 0 || errors.Is(err, loop.ErrCancelled) || stopsRun(err) {
		return false
	}
	return s.retry.retryable == nil || s.retry.retryable(err)
}
