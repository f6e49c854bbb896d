package loop

import (
	"container/list"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/clock"
	"github.com/loopbook/loopbook/loop/internal/coroutine"
	"github.com/loopbook/loopbook/loop/internal/inbox"
)

// machinery is what a loop needs to live among goroutines, and in a notebook.
type machinery struct {
	stacks  coroutine.Pool
	inbox   *inbox.Inbox
	resumed atomic.Pointer[Task] // the task that runs now, or ran last
	threads atomic.Int64         // the goroutines of Blocking calls

	tasks     list.List // of unfinished *Task, oldest first
	failed    []*Task   // finished with an error that may never be retrieved
	lastTask  atomic.Int64
	lastTimer int
	turns     int

	stopping, forever bool // of this run
	closing, closed   bool
	owner             any             // the host's owner of this run
	stopButton        <-chan struct{} // the host's

	ctx            context.Context
	values         []binding // the task-local values that tasks begin with
	callbackValues []binding // those of the callback that is running
	onWarning      func(message string, err error)
}

// New returns a loop with nothing to do yet. Its tasks survive from one run to
// the next; [EventLoop.Close] ends those that are left.
func New(opts ...Option) *EventLoop {
	l := &EventLoop{clock: clock.New()}
	l.inbox, l.ctx, l.stacks.Successor = inbox.New(), context.Background(), l.successor
	l.hooks.loop, l.hooks.watchdog.Limit, l.hooks.watchdog.Stuck = l, defaultSlowAfter, l.warnStuck
	for _, opt := range opts {
		need(opt != nil, "Run and New need options such as loop.VirtualClock()")
		opt(l)
	}
	return l
}

// successor is a shortcut through turn. When a task pauses, and the next job of
// the batch is a task that has paused before, turn would only take it and wake
// it. Doing so here saves one switch of stacks in two, and switching is most of
// what a step costs. An observed loop never takes the shortcut, and
// TestTheShortcutChangesNoOrder holds the two against each other.
func (l *EventLoop) successor() *coroutine.Coroutine {
	if l.batch == 0 || l.hooks.followed() {
		return nil
	}
	t, isTask := l.ready.Front().job.(*Task)
	if !isTask || !t.stack.Started() {
		return nil
	}
	t.wake(l.next().from)
	return &t.stack
}

var errRunning = phrase.New("loop: this loop is running already: inside a task, use t.Await or t.Spawn")

// session makes the calling goroutine the loop's owner while body runs. If body
// never returns, as when Stop ends the goroutine, no task is left behind.
func (l *EventLoop) session(body func() error) error {
	if l.inside() || !l.inbox.Acquire() {
		return errRunning
	}
	defer l.inbox.Release()
	if l.closed {
		return ErrClosed
	}
	l.owner, l.stopButton = host.Stop.Owner(), host.Stop.Stopped()
	l.stacks.Open(l.owner)
	l.hooks.watchdog.Start()
	returned := false
	defer func() {
		l.hooks.watchdog.Stop()
		l.stacks.Close()
		l.stopping, l.forever = false, false
		l.resumed.Store(nil)
	}()
	defer func() {
		if !returned {
			l.abort()
		}
	}()

	o := l.hooks.observer
	if o != nil {
		defer l.announce()()
		o.Emit(&trace.Event{Kind: trace.RunStarted, Label: l.clockName()})
	}
	err := body()
	if returned = true; o != nil {
		o.Emit(&trace.Event{Kind: trace.RunEnded, Err: err})
	}
	return err
}

// inside reports whether the caller is the loop itself or its running task,
// and so may touch the loop's state with no lock.
func (l *EventLoop) inside() bool {
	if l == nil || l.inbox == nil {
		panic(phrase.Sprintf("loop: this is no EventLoop: make one with loop.New"))
	}
	return l.current() != nil || l.inbox.IsOwner()
}

// current returns the task of this loop that the caller is, if it is one.
func (l *EventLoop) current() *Task {
	if t := l.resumed.Load(); t.isCaller() {
		return t
	}
	return nil
}

// do runs f now if the caller is inside the loop, and otherwise calls in.
func (l *EventLoop) do(f func()) {
	if l.inside() {
		f()
	} else {
		l.inbox.Post(f)
	}
}

// takeCalls runs what other goroutines have asked of the loop.
func (l *EventLoop) takeCalls() {
	if l.inbox.Pending() {
		defer l.hooks.because(trace.Cause{Kind: trace.ByOutside})()
		l.inbox.Deliver()
	}
}

// idleUntil waits until the loop's clock reads then, a goroutine calls in, or
// the run is to end. If no goroutine is at work, the virtual clock jumps there.
func (l *EventLoop) idleUntil(then time.Duration) {
	expecting := l.inbox.Expecting()
	l.clock.Follow(then, expecting)
	if l.inbox.Pending() || then <= l.clock.Now() {
		return
	}
	l.hooks.idling()
	cancelled := l.ctx.Done()
	if l.closing {
		cancelled = nil
	}
	switch {
	case then == clock.Never:
		l.block(clock.Never, cancelled)
	case l.clock.Virtual && !expecting:
		l.clock.Jump(then)
	default:
		l.block(l.clock.Until(then), cancelled)
	}
}

// block waits for d of real time, and reports whether nothing cut that short.
func (l *EventLoop) block(d time.Duration, cancelled <-chan struct{}) bool {
	l.hooks.watchdog.Stop()
	defer l.hooks.watchdog.Start()
	var alarm <-chan time.Time
	if d != clock.Never { // a kernel takes any timer for a sign that there is no deadlock
		timer := time.NewTimer(d)
		defer timer.Stop()
		alarm = timer.C
	}
	select {
	case <-alarm:
		return true
	case <-l.inbox.Wakeup():
	case <-cancelled:
	case <-l.stopButton:
	}
	return false
}

// interruption returns an error if the loop's context is done. If the user has
// pressed Stop, it does not return.
func (l *EventLoop) interruption() error {
	l.obeyStopButton()
	if l.ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ErrStopped, context.Cause(l.ctx))
	}
	return nil
}

func (l *EventLoop) obeyStopButton() {
	select {
	case <-l.stopButton:
		host.Stop.Exit()
	default:
	}
}
