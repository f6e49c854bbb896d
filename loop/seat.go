package loop

import "iter"

// A seat is where a goroutine waits while another one runs. It is a generator,
// as in the toy loop: next and yield each put their caller to sleep and wake the
// other side, with no scheduler in between. Neither asks who is calling, so
// anybody may take the seat by waking whoever sits in it.
//
// That is how one task passes straight to the next. Going by way of the loop
// would take two switches, and switching is nearly all the cost of a step.
type seat struct {
	next     func() (struct{}, bool)
	yield    func(struct{}) bool
	yieldDue bool // next and yield have to take turns
	sitter   *stack
}

// A stack is a goroutine that takes part: a carrier, or the one that runs the loop.
type stack struct {
	seat *seat // where it waits, while it does
	home *seat // the generator whose goroutine it is; nil for the loop's

	passOn *stack // asks it to do nothing but switch to that one
}

// start makes s a new goroutine, which calls body when it is first switched to.
func (s *stack) start(body func()) {
	home := &seat{sitter: s}
	s.seat, s.home = home, home
	home.next, _ = iter.Pull(func(yield func(struct{}) bool) {
		home.yield = yield
		body()
	})
}

// switchTo runs other in place of s, and returns when somebody switches to s.
func (s *stack) switchTo(other *stack) {
	for other != nil {
		seat := other.seat
		s.seat, seat.sitter = seat, s
		if seat.yieldDue = !seat.yieldDue; seat.yieldDue {
			seat.next()
		} else {
			seat.yield(struct{}{})
		}
		other, s.passOn = s.passOn, nil
	}
}

// seeOut runs other until its body returns. A generator that ends wakes whoever
// sits in its own seat, so s has to get there first.
func (s *stack) seeOut(other *stack) {
	sitter := other.home.sitter
	if sitter != other {
		sitter.passOn = other
	}
	s.switchTo(sitter)
}
