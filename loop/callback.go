package loop

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/clock"
)

// CallSoon puts f at the back of the ready queue. A callback is no task: it
// cannot await. If it panics, the panic is reported and the loop goes on.
func (l *EventLoop) CallSoon(f func()) {
	c := l.newCallback("CallSoon", f)
	l.do(func() { l.queue(c, nil) })
}

// CallLater queues f once d has passed. Timers with the same deadline run in
// the order in which they were set.
func (l *EventLoop) CallLater(d time.Duration, f func()) *Timer {
	timer := new(Timer)
	timer.init(l, d, l.newCallback("CallLater", f))
	if s := l.isolatingScope(); s != nil {
		timer.skew = clock.Add(s.Clock(), d) - timer.entry.Due
	}
	l.do(timer.set)
	return timer
}

// OnDone queues f as a callback once the task has finished.
func (t *Task) OnDone(f func()) {
	c := t.Loop().newCallback("OnDone", f)
	t.loop.do(func() { t.addWaiter(c) })
}

// timerDetails is what a timer carries that has no bearing on the order.
type timerDetails struct {
	length   time.Duration
	skew     time.Duration // of the clock of the scope that set it
	undivert func()        // set while a scope has it
}

// Due returns the time on the loop's clock for which the timer is set.
func (tm *Timer) Due() time.Duration { return tm.entry.Due + tm.skew }

// String says when the timer is due.
func (tm *Timer) String() string {
	if tm.spent.Load() {
		return "Timer: has run, or is cancelled"
	}
	return fmt.Sprint("Timer: due at ", tm.Due())
}

// A callback is a function in the ready queue.
type callback struct {
	loop    *EventLoop
	f       func()
	values  []binding // of the task that queued it, for tasks that it spawns
	library bool      // it is a library's bookkeeping, and not the user's
}

func (l *EventLoop) newCallback(caller string, f func()) *callback {
	if f == nil {
		panic(phrase.Sprintf("loop: %s needs a function, and got nil", caller))
	}
	return &callback{loop: l, f: f, values: l.inheritance()}
}

func (c *callback) run(*future) {
	l := c.loop
	l.resumed.Store(nil)
	l.callbackValues = c.values
	defer func() { l.callbackValues = nil }()
	if err := protect(func() error { c.f(); return nil }); err != nil {
		l.warn(c.warning(trace.CallbackPanic), err)
	}
	if l.hooks.watchdog.Overdue() {
		w := c.warning(trace.Slow)
		w.Length = l.hooks.watchdog.Limit
		l.warn(w, nil)
	}
}

func (c *callback) warning(kind trace.WarningKind) *trace.Warning {
	return &trace.Warning{Kind: kind, Callback: true, Task: trace.TaskRef{Name: host.FuncName(c.f)}}
}
