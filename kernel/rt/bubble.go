package rt

import (
	"reflect"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// testInBubble is synctest.Test.
func testInBubble(t *testing.T, f func(*testing.T)) {
	// The timer that raises the flags would run on the bubble's clock.
	defer holdPolls()()
	synctest.Test(t, guardTest(func(t *testing.T) {
		outer := currentThread()
		inner := outer.fork(outer.scope, outer.spawned)
		inner.inBubble = true
		inner.adopt()
		f(t)
	}))
}

// stopped returns the channel that ends the thread's waits. A bubble's clock stands
// still while anyone waits for a channel from outside, so there it is nil. Such a wait
// needs no Stop: the clock ends it, or synctest reports a deadlock.
func (t *thread) stopped() <-chan struct{} {
	if t.inBubble {
		return nil
	}
	return t.scope.stopped
}

// stoppedIn is stopped for a select, which may hold the clock up by itself.
func (t *thread) stoppedIn(cases []reflect.SelectCase) <-chan struct{} {
	if t.inBubble && slices.ContainsFunc(cases, func(c reflect.SelectCase) bool { return machine.IsOutsideBubbles(c.Chan) }) {
		return t.scope.stopped
	}
	return t.stopped()
}
