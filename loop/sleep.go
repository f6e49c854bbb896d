// Reading, 4 of 6: a timer, and Sleep.
//
// The toy's Sleep was a task that asked "is it time yet?" until it was, and
// whose end woke its waiter. This one goes further in one way: it does not ask.
//
//  1. Sleep sets a timer, and pauses the task on a future.
//  2. When the timer is due, a turn of the loop queues it.
//  3. The timer runs, and completes the future.
//  4. The future queues its waiter, the task, which goes on in the next turn.

package loop

import (
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/loop/internal/clock"
)

// Sleep waits for d, counted from the moment it is awaited, while other tasks
// run. Sleep(0) sets no timer: it goes to the back of the ready queue, and so
// lets everything else that is ready have one turn.
func Sleep(d time.Duration) Coro {
	if d <= 0 {
		return (*Task).yield
	}
	return func(t *Task) error { return t.sleep(d) }
}

func (t *Task) sleep(d time.Duration) error {
	if !t.isCaller() {
		return t.misused()
	}
	s := t.newSleep()          // a future that is not complete
	s.timer.init(t.loop, d, s) // when the timer is due, s.run is to be called
	s.timer.set()
	err := t.pause(s)
	if err != nil { // the task was cancelled first
		s.timer.Cancel()
	}
	return err
}

// A sleep is a future that a timer completes.
type sleep struct {
	future
	timer Timer
	task  *Task
}

// run is the timer's job: step 3 above.
func (s *sleep) run(*future) { s.complete(nil) }

// A Timer is a callback that joins the ready queue when its time has come.
type Timer struct {
	loop  *EventLoop
	job   job
	entry clock.Entry[*Timer] // its place among the loop's timers
	spent atomic.Bool         // it has run, or is cancelled
	timerDetails
}

// init makes tm a timer that is to run j once d has passed.
func (tm *Timer) init(l *EventLoop, d time.Duration, j job) {
	tm.loop, tm.job, tm.length = l, j, d
	tm.entry.Value, tm.entry.Due = tm, l.clock.After(d)
}

// set hands the timer to the loop. Its ID keeps equal deadlines in order.
func (tm *Timer) set() {
	l := tm.loop
	l.lastTimer++
	tm.entry.ID = l.lastTimer
	l.timers.Add(&tm.entry)
	l.hooks.timerSet(tm)
}

// fire is called by the turn that finds the timer due: step 2 above.
func (tm *Timer) fire() {
	tm.loop.hooks.timerFired(tm)
	tm.loop.queue(tm, nil)
}

func (tm *Timer) run(*future) {
	if !tm.spent.Swap(true) { // it may have been cancelled while it was queued
		tm.job.run(nil)
	}
}

// Cancel keeps the callback from running. It reports false if it came too late.
func (tm *Timer) Cancel() bool {
	if tm.spent.Swap(true) {
		return false
	}
	l := tm.loop
	l.do(func() { l.hooks.timerCancelled(tm, l.timers.Remove(&tm.entry)) })
	return true
}
