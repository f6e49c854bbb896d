// Package clock is a loop's time, real or virtual, and its heap of timers.
package clock

import (
	"math"
	"sync/atomic"
	"time"
)

// Never is a time that no clock reaches.
const Never = time.Duration(math.MaxInt64)

// A Clock tells the time since it was made. Any goroutine may read it.
//
// A virtual clock stands still until it is moved. It jumps when only timers can
// make anything happen, and follows the real clock while a goroutine can too.
type Clock struct {
	Virtual bool

	began time.Time
	now   atomic.Int64 // if it is virtual

	followedAt time.Time     // zero unless it is following
	lag        time.Duration // real time that it has followed, and does not show yet
}

// New returns a real clock.
func New() *Clock { return &Clock{began: time.Now()} }

// Now returns the time.
func (c *Clock) Now() time.Duration {
	if c.Virtual {
		return time.Duration(c.now.Load())
	}
	return time.Since(c.began)
}

// After returns the time d from now.
func (c *Clock) After(d time.Duration) time.Duration { return Add(c.Now(), d) }

// Add returns the time d after now, and always one before Never.
func Add(now, d time.Duration) time.Duration { return now + min(d, Never-1-now) }

// Until returns how much real time is left before the clock reads then.
func (c *Clock) Until(then time.Duration) time.Duration { return then - c.Now() - c.lag }

// Jump moves a virtual clock on to then.
func (c *Clock) Jump(then time.Duration) {
	c.lag = max(0, -c.Until(then))
	c.now.Store(int64(then))
}

// Follow moves a virtual clock on by the real time since the last call, if that
// call said goOn. It moves by whole milliseconds, and stops at limit, so that a
// timer is still seen to fire at exactly its time.
func (c *Clock) Follow(limit time.Duration, goOn bool) {
	following := !c.followedAt.IsZero()
	if !c.Virtual || !following && !goOn {
		return
	}
	wall := time.Now()
	if following {
		c.lag += wall.Sub(c.followedAt)
		if limit = max(limit, c.Now()); c.Until(limit) > 0 {
			limit = max(c.Now(), (c.Now() + c.lag).Truncate(time.Millisecond))
		}
		c.Jump(limit)
	}
	if c.followedAt = wall; !goOn {
		c.followedAt = time.Time{}
	}
}
