// Package coroutine runs functions that can pause. It is iter.Pull with two
// economies: a goroutine serves many coroutines in a row, because making one
// costs as much as twenty switches, and a coroutine that yields may pass
// straight to the next, which takes one switch where going back takes two.
package coroutine

import (
	"runtime"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/host"
)

// A Coroutine is a function's stack. [Pool.Start] puts the zero value to use.
type Coroutine struct {
	worker      *worker        // nil before it starts and after it ends
	goroutine   atomic.Uintptr // the worker's
	body, ended func()
}

// Started reports whether the coroutine has started and not yet ended.
func (c *Coroutine) Started() bool { return c.worker != nil }

// IsCaller reports whether the calling code runs in c. Any goroutine may ask.
func (c *Coroutine) IsCaller() bool { return c.goroutine.Load() == goroutine.ID() }

// InAny reports whether the calling code runs in a coroutine of any pool.
func InAny() bool { return host.CalledFrom((*worker).serve) }

// Resume runs c until it yields or ends, and then any successors. If one of
// them calls runtime.Goexit, so does Resume, as an ordinary call would.
func (c *Coroutine) Resume() {
	if exited := c.worker.pool.resume(c); exited {
		runtime.Goexit()
	}
}

// Yield pauses c, which is the caller, until it is resumed.
func (c *Coroutine) Yield() {
	w := c.worker
	p := w.pool
	to := &p.main
	if next := p.Successor(); next != nil {
		p.current, to = next, &next.worker.context
	}
	// This is switchTo, written out: the processor mispredicts each return that
	// follows a switch, so one call fewer saves a tenth of a step.
	if g := w.replace(to); g.yieldDue {
		g.next()
	} else {
		g.yield(struct{}{})
	}
	if w.forward != nil || w.run != p.run || w.inquiry != nil || w.killed {
		w.attend()
	}
}

// Kill ends c where it yielded, by runtime.Goexit, so its deferred calls run.
// They must not yield.
func (c *Coroutine) Kill() {
	c.worker.killed = true
	c.worker.pool.resume(c)
}

// Position wakes c just to ask on which line it yielded. Noting that at every
// yield would cost many times more than the yield.
func (c *Coroutine) Position() (p host.Position) {
	if w := c.worker; w != nil {
		w.inquiry = &p
		w.pool.main.switchTo(&w.context)
	}
	return p
}
