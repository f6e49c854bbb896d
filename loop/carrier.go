package loop

import (
	"iter"
	"runtime"

	"github.com/loopbook/loopbook/loop/internal/goroutine"
)

// maxIdleCarriers bounds the stacks that a loop keeps for later tasks.
const maxIdleCarriers = 256

// A carrier is the stack that a task pauses on. It is a generator, as in the
// toy loop, made by iter.Pull: next runs it and yield comes back, with no
// scheduler in between. One carrier serves many tasks in a row, because making
// one costs ten times as much as a switch.
type carrier struct {
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool

	task    *Task
	state   carrierState
	err     error     // what the task's coroutine returned
	run     int       // the loop's run in which it last moved
	inquiry *Position // asks a paused task where it is
}

type carrierState uint8

const (
	carrying carrierState = iota
	returned              // its task is over
	exiting               // runtime.Goexit has unwound its task
)

func (l *EventLoop) carrierFor(t *Task) *carrier {
	var c *carrier
	if last := len(l.idle) - 1; last >= 0 {
		c, l.idle = l.idle[last], l.idle[:last]
	} else {
		c = &carrier{run: l.runs}
		c.next, c.stop = iter.Pull(c.serve)
	}
	c.task, c.state = t, carrying
	return c
}

func (l *EventLoop) retireIdleCarriers() {
	for _, c := range l.idle {
		c.stop()
	}
	l.idle = nil
}

// resume switches to the task until it pauses or ends. It reports whether it
// ended by runtime.Goexit.
func (t *Task) resume() (exited bool) {
	l, c := t.loop, t.carrier
	l.resumed.Store(t)
	c.next()
	if c.state == carrying {
		return false
	}

	t.goroutine.Store(0)
	err := c.err
	c.task, c.err = nil, nil
	switch exited = c.state == exiting; {
	case exited:
		c.bury()
	case len(l.idle) < maxIdleCarriers:
		l.idle = append(l.idle, c)
	default:
		c.stop()
	}
	t.end(err)
	return exited
}

// serve is the body of the generator.
func (c *carrier) serve(yield func(struct{}) bool) {
	c.yield = yield
	defer c.holdBackExit()
	for more := true; more; more = yield(struct{}{}) {
		c.carry()
		c.state = returned
	}
}

func (c *carrier) carry() {
	t := c.task
	t.goroutine.Store(goroutine.ID())
	defer catch(&c.err)
	c.err = ErrCancelled // stands if the coroutine never returns
	c.err = t.coro(t)
}

// suspend switches back to the loop, and returns when the task's next step begins.
func (c *carrier) suspend() {
	c.yield(struct{}{})
	if t := c.task; c.run != t.loop.runs || c.inquiry != nil || t.killed {
		c.wakeUnusually()
	}
}

func (c *carrier) wakeUnusually() {
	t := c.task
	for {
		if c.run != t.loop.runs && host != nil {
			host.Adopt(t.loop.owner)
		}
		c.run = t.loop.runs
		if c.inquiry == nil {
			break
		}
		*c.inquiry, c.inquiry = Caller(), nil
		c.yield(struct{}{})
	}
	if t.killed {
		runtime.Goexit()
	}
}

// position wakes a paused task just to ask where it is. Noting that at every
// pause would cost many times more than the pause.
func (t *Task) position() (p Position) {
	if t.carrier != nil {
		t.carrier.inquiry = &p
		t.carrier.next()
	}
	return p
}

// kill ends the task where it waits. Its deferred calls run, but cannot await.
func (t *Task) kill() {
	t.killed = true
	if t.awaiting != nil {
		t.awaiting.outcome().unlisten(t)
	}
	if t.carrier == nil {
		t.end(ErrCancelled)
		return
	}
	t.resume()
}

// holdBackExit keeps a runtime.Goexit from spreading to the loop's goroutine,
// as iter.Pull would have it, while that may have other tasks to unwind. The
// carrier reports back, and then trades its exit for a panic that bury recovers.
func (c *carrier) holdBackExit() {
	if c.state == carrying {
		c.state = exiting
		c.yield(struct{}{})
		panic(exiting)
	}
}

func (c *carrier) bury() {
	defer func() { _ = recover() }()
	c.stop()
}
