package durable

import (
	"math"
	"time"
	"weak"

	"github.com/loopbook/loopbook/loop"
)

// A clock tells a workflow's time in Unix nanoseconds. A virtual loop has no
// date, so there the workflow's time goes on from the end of its history.
type clock struct {
	virtual *loop.EventLoop // nil for the system's clock
	epoch   int64           // when that loop began
	scope   *loop.Scope

	// What the workflow's code reads from its loop must be in the history. It is
	// the loop's reading when the workflow was created, plus the time from then
	// to the last checkpoint that the code was given.
	origin, elapsed time.Duration
	created         int64
}

func (c *clock) visible() time.Duration { return c.origin + min(c.elapsed, math.MaxInt64-c.origin) }

// reach never goes back, though the system's clock may.
func (c *clock) reach(passed *checkpoint) {
	c.elapsed = max(c.elapsed, time.Duration(passed.ended-c.created))
}

func (c *clock) now() int64 {
	if c.virtual == nil {
		return time.Now().UnixNano()
	}
	// Even if it is the workflow's code that calls, this is the loop's own reading.
	visible := c.scope.Clock
	c.scope.Clock = nil
	now := c.virtual.Now()
	c.scope.Clock = visible
	return c.epoch + min(int64(now), math.MaxInt64-c.epoch)
}

// A pausedClock lets a workflow that resumes on the same virtual loop count the
// time in between.
type pausedClock struct {
	loop  weak.Pointer[loop.EventLoop]
	epoch int64
}

func (c *clock) resume(r *run) {
	c.origin, _ = time.ParseDuration(r.past.details[clockDetail]) // 0 is not stored
	c.created, c.scope = r.past.header.began, &r.scope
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
