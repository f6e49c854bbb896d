package loop

import (
	"runtime"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/host"
)

// maxIdleCarriers bounds the stacks that a loop keeps for later tasks.
const maxIdleCarriers = 256

// A carrier is the stack that a task pauses on. One carrier serves many tasks in
// a row, because making one costs as much as twenty switches.
type carrier struct {
	stack
	task    *Task // nil while it is idle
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
		c.start(c.serve)
	}
	c.task, c.state = t, carrying
	return c
}

func (l *EventLoop) retireIdleCarriers() {
	for _, c := range l.idle {
		l.stack.seeOut(&c.stack)
	}
	l.idle = nil
}

// resume switches to t, and returns when that task, or one that it has passed
// on to, pauses or ends. It reports whether the task ended by runtime.Goexit.
func (l *EventLoop) resume(t *Task) (exited bool) {
	l.resumed.Store(t)
	l.stack.switchTo(&t.carrier.stack)
	t = l.resumed.Load()
	c := t.carrier
	if c.state == carrying {
		return false
	}

	t.goroutine.Store(0)
	err := c.err
	c.task, c.err = nil, nil
	switch exited = c.state == exiting; {
	case exited:
		l.bury(c)
	case len(l.idle) < maxIdleCarriers:
		l.idle = append(l.idle, c)
	default:
		l.stack.seeOut(&c.stack)
	}
	t.end(err)
	return exited
}

// serve is the life of a carrier. It ends when it is woken with no task.
func (c *carrier) serve() {
	l := c.task.loop
	defer c.holdBackExit(l)
	for c.task != nil {
		c.carry()
		c.state = returned
		c.switchTo(&l.stack)
	}
}

func (c *carrier) carry() {
	t := c.task
	t.goroutine.Store(goroutine.ID())
	defer catch(&c.err)
	c.err = ErrCancelled // stands if the coroutine never returns
	c.err = t.coro(t)
}

// successor returns who runs once a task has paused: the loop, or at once the
// next task of this turn, if the loop would do nothing but resume it.
func (l *EventLoop) successor() *stack {
	if len(l.batch) == 0 || l.observer != nil || l.scope != nil {
		return &l.stack
	}
	e := l.batch[0]
	t, isTask := e.job.(*Task)
	if !isTask || t.carrier == nil || e.scope != nil {
		return &l.stack
	}
	l.batch = l.batch[1:]
	l.watchdog.reset()
	t.wake(e.from)
	l.resumed.Store(t)
	return &t.carrier.stack
}

// wokenUnusually reports whether the task is woken for more than its next step.
func (c *carrier) wokenUnusually() bool {
	return c.run != c.task.loop.runs || c.inquiry != nil || c.task.killed
}

func (c *carrier) wakeUnusually() {
	t := c.task
	for {
		if c.run != t.loop.runs {
			host.Stop.Adopt(t.loop.owner)
		}
		c.run = t.loop.runs
		if c.inquiry == nil {
			break
		}
		*c.inquiry, c.inquiry = Caller(), nil
		c.switchTo(&t.loop.stack)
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
		t.loop.stack.switchTo(&t.carrier.stack)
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
	t.loop.resume(t)
}

// holdBackExit keeps a runtime.Goexit from spreading to the loop's goroutine,
// as iter.Pull would have it, while that may have other tasks to unwind. The
// carrier reports back, and then trades its exit for a panic that bury recovers.
func (c *carrier) holdBackExit(l *EventLoop) {
	if c.state == carrying {
		c.state = exiting
		c.switchTo(&l.stack)
		panic(exiting)
	}
}

func (l *EventLoop) bury(c *carrier) {
	defer func() { _ = recover() }()
	l.stack.seeOut(&c.stack)
}
