package durable

import (
	"math"
	"time"

	"github.com/loopbook/loopbook/loop"
)

const sleepName = "durable.Sleep"

// Sleep is a step that waits for d. Its deadline is stored as it begins, so
// after a crash it waits only for what is left. An unfinished [loop.Sleep], by
// contrast, begins again.
func Sleep(d time.Duration) loop.Coro {
	return loop.Named(sleepName, func(t *loop.Task) error {
		remaining := max(d, 0)
		wait := func(t *loop.Task) error { return t.Await(loop.Sleep(remaining)) }
		s := &step{start: start{name: sleepName}, remaining: &remaining, code: wait}
		return s.await(t)
	})
}

// setDeadline stores a Sleep's deadline, or uses that of an earlier run.
func (s *step) setDeadline(earlier *start) {
	if earlier != nil {
		// Never more than its whole length, even if the system's clock was put back.
		*s.remaining = time.Duration(earlier.deadline - max(s.began, earlier.began))
		s.began = earlier.began
		return
	}
	s.deadline = s.began + min(int64(*s.remaining), math.MaxInt64-s.began)
	s.run.unwritten.starts = append(s.run.unwritten.starts, s.start)
	s.run.schedule()
}
