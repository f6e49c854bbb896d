package durable

import (
	"math"
	"time"
	"weak"

	"github.com/loopbook/loopbook/loop"
)

const sleepName = "durable.Sleep"

// Sleep is a step that waits for d. Its deadline is stored as it begins, so
// after a crash it waits only for what is left. An unfinished [loop.Sleep], by
// contrast, begins again.
func Sleep(d time.Duration) loop.Coro {
	return loop.Named(sleepName, func(t *loop.Task) error {
		n := &nap{left: max(d, 0)}
		s := &step{start: start{name: sleepName}, nap: n, code: n.take}
		return s.await(t)
	})
}

// A nap is what makes a step a Sleep.
type nap struct{ left time.Duration }

func (n *nap) take(t *loop.Task) error { return t.Await(loop.Sleep(n.left)) }

// set stores the deadline, or takes up the one of an earlier run.
func (n *nap) set(s *step, earlier *start) {
	if earlier != nil {
		// Never more than its whole length, even if the system's clock was put back.
		n.left = time.Duration(earlier.deadline - max(s.began, earlier.began))
		s.began = earlier.began
		return
	}
	s.deadline = s.began + min(int64(n.left), math.MaxInt64-s.began)
	s.run.unwritten.starts = append(s.run.unwritten.starts, s.start)
	s.run.schedule()
}

// A clock tells a workflow's time in Unix nanoseconds. A virtual loop has no
// date, so there the workflow's time goes on from the end of its history.
type clock struct {
	virtual *loop.EventLoop // nil for the system's clock
	epoch   int64           // when that loop began
}

func (c *clock) now() int64 {
	if c.virtual == nil {
		return time.Now().UnixNano()
	}
	return c.epoch + min(int64(c.virtual.Now()), math.MaxInt64-c.epoch)
}

// A pausedClock lets a workflow that resumes on the same virtual loop count the
// time in between.
type pausedClock struct {
	loop  weak.Pointer[loop.EventLoop]
	epoch int64
}

func (c *clock) resume(r *run) {
	paused, found := r.store.db.clocks.LoadAndDelete(r.id)
	if !r.loop.Virtual() {
		return
	}
	c.virtual, c.epoch = r.loop, r.past.lastTime()-int64(r.loop.Now())
	if found && paused.(pausedClock).loop.Value() == r.loop {
		c.epoch = paused.(pausedClock).epoch
	}
}

func (c *clock) pause(r *run) {
	if c.virtual != nil && !r.returned {
		r.store.db.clocks.Store(r.id, pausedClock{weak.Make(c.virtual), c.epoch})
	}
}
