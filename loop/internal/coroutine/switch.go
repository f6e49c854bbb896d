package coroutine

import "iter"

// A context is a goroutine that takes part in switching: a worker, or the one
// that runs the loop.
type context struct {
	parked *generator // where it waits, while it does
	own    *generator // the one whose goroutine it is; nil for the loop's

	forward *context // asks it to do nothing but switch to that one
}

// A generator is an iter.Pull, as in the toy loop: next and yield each park
// their caller and wake the other side, with no scheduler in between. Neither
// asks who is calling, so any goroutine may trade places with the parked one.
// That is how one coroutine passes straight to the next.
type generator struct {
	next     func() (struct{}, bool)
	yield    func(struct{}) bool
	yieldDue bool // next and yield have to alternate
	parked   *context
}

// start makes c a new goroutine, which calls body when it is first switched to.
func (c *context) start(body func()) {
	g := &generator{parked: c}
	c.parked, c.own = g, g
	g.next, _ = iter.Pull(func(yield func(struct{}) bool) {
		g.yield = yield
		body()
	})
}

// switchTo runs other in place of c, and returns when somebody switches to c.
func (c *context) switchTo(other *context) {
	for other != nil {
		if g := c.replace(other); g.yieldDue {
			g.next()
		} else {
			g.yield(struct{}{})
		}
		other, c.forward = c.forward, nil
	}
}

// replace books c into the generator where other is parked. The caller must go
// on to call its next, if a yield is due after that, and otherwise its yield.
func (c *context) replace(other *context) *generator {
	g := other.parked
	c.parked, g.parked, g.yieldDue = g, c, !g.yieldDue
	return g
}

// join runs other until its body returns. A generator that ends wakes whoever
// is parked in it, so c has to get there first.
func (c *context) join(other *context) {
	parked := other.own.parked
	if parked != other {
		parked.forward = other
	}
	c.switchTo(parked)
}
