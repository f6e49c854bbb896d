package sim

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// A cancelContext wraps one of the library's, which has its values, its cause and its
// channel, but which only the run cancels.
type cancelContext struct {
	context.Context
	parent      context.Context
	cancelInner context.CancelCauseFunc
	done        *channel
	deadline    time.Time
	timer       *timer
	err         error
	followers   []*follower
}

// A follower is a child context, or a function that waits for the end of its parent.
type follower struct {
	notify func(g *G, err, cause error)
}

// Deadline implements [context.Context].
func (c *cancelContext) Deadline() (time.Time, bool) { return c.deadline, !c.deadline.IsZero() }

func (c *cancelContext) String() string { return fmt.Sprint(c.parent, ".WithCancel") }

// Err implements [context.Context].
func (c *cancelContext) Err() error {
	if g := Current(); g != nil {
		g.Observe(c)
	}
	if c.Context.Err() == nil {
		return nil
	}
	return c.err
}

// Observe comes before a look at whether ctx has ended.
func (g *G) Observe(ctx context.Context) {
	done := ctx.Done()
	r := g.enter()
	defer r.leave()
	g.point(Inspect)
	if c := r.channelOf(bothWays(done)); c != nil {
		if c.touchBoth(g); c.closed {
			g.acquire(c.closing)
		}
	}
}

// WithCancel is context.WithCancelCause, or given a deadline context.WithDeadlineCause.
func (g *G) WithCancel(parent context.Context, deadline *time.Time, late error) (context.Context, context.CancelCauseFunc) {
	inner, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	c := &cancelContext{Context: inner, parent: parent, cancelInner: cancel}
	c.deadline, _ = parent.Deadline()
	r := g.enter()
	c.done = r.ownChannel(bothWays(inner.Done()))
	c.done.context = c
	r.name(c.done.address, "ctx.Done()")
	r.leave()
	g.onDone(parent, c.Done(), &follower{c.cancel})
	if deadline != nil && (c.deadline.IsZero() || deadline.Before(c.deadline)) {
		c.deadline = *deadline
		g.expire(c, late)
	}
	return c, func(cause error) {
		caller := Current()
		if caller == nil || caller.run != r {
			r.cancelFromOutside(c, cause)
			return
		}
		defer caller.enter().leave()
		caller.point(Close)
		c.cancel(caller, context.Canceled, cause)
	}
}

func (r *Run) cancelFromOutside(c *cancelContext, cause error) {
	r.mu.Lock()
	defer r.leave()
	if c.err == nil {
		c.err = context.Canceled
		c.cancelInner(cause)
	}
}

func (g *G) expire(c *cancelContext, cause error) {
	r := g.enter()
	defer r.leave()
	g.point(Timer)
	g.readClock()
	c.done.touchBoth(g)
	if cause == nil {
		cause = context.DeadlineExceeded
	}
	end := func(g *G) { c.cancel(g, context.DeadlineExceeded, cause) }
	if left := c.deadline.Sub(epoch.Add(r.now)); left <= 0 {
		end(g)
	} else if c.err == nil {
		c.timer = &timer{action: end}
		g.arm(c.timer, left)
	}
}

func (c *cancelContext) cancel(g *G, err, cause error) {
	if c.done.touchBoth(g); c.err != nil {
		return
	}
	c.err = err
	c.cancelInner(cause)
	if c.timer != nil {
		g.disarm(c.timer)
	}
	g.close(c.done)
	followers := c.followers
	c.followers = nil
	for _, f := range followers {
		f.notify(g, err, cause)
	}
}

// onDone has f told when parent ends, unless unwanted is closed first.
func (g *G) onDone(parent context.Context, unwanted <-chan struct{}, f *follower) {
	done := parent.Done()
	if done == nil || g.join(done, f) {
		return
	}
	tell := func(g *G) {
		err, cause := parent.Err(), context.Cause(parent)
		defer g.enter().leave()
		g.point(Close)
		f.notify(g, err, cause)
	}
	if parent.Err() != nil {
		tell(g)
		return
	}
	// For a context of another kind, the library too starts a goroutine.
	g.Go("context", func(g *G) {
		g.isHelper = true
		if chosen, _, _ := g.Select([]Case{{Chan: bothWays(done)}, {Chan: bothWays(unwanted)}}, true); chosen == 0 {
			tell(g)
		}
	})
}

// join reports false if done is not that of one of the run's contexts.
func (g *G) join(done <-chan struct{}, f *follower) bool {
	r := g.enter()
	defer r.leave()
	c := r.channelOf(bothWays(done))
	if c.context == nil {
		return false
	}
	g.point(Inspect)
	if c.touchBoth(g); c.closed {
		g.acquire(c.closing)
		f.notify(g, c.context.err, context.Cause(c.context.Context))
	} else {
		c.context.followers = append(slices.Clip(c.context.followers), f)
	}
	return true
}

// AfterContext is context.AfterFunc.
func (g *G) AfterContext(ctx context.Context, name string, f func(*G)) (stop func() bool) {
	r, unwanted := g.enter(), make(chan struct{})
	settled, asked := r.ownChannel(bothWays(unwanted)), g.release()
	r.leave()
	settle := func(g *G) bool {
		if settled.touchBoth(g); settled.closed {
			return false
		}
		g.close(settled)
		return true
	}
	g.onDone(ctx, unwanted, &follower{func(g *G, _, _ error) {
		if settle(g) {
			g.spawn(name, f)
			r.all[len(r.all)-1].acquire(asked)
		}
	}})
	return func() bool {
		g := Current()
		if g == nil || g.run != r {
			return false
		}
		defer g.enter().leave()
		g.point(Close)
		return settle(g)
	}
}
