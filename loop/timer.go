package loop

import (
	"container/heap"
	"math"
	"sync/atomic"
	"time"
)

// never is a time that no clock reaches.
const never = time.Duration(math.MaxInt64)

// Now returns the time on the loop's clock, since the loop began.
func (l *EventLoop) Now() time.Duration {
	if l.virtual {
		return time.Duration(l.virtualNow.Load())
	}
	return time.Since(l.began)
}

// Virtual reports whether the loop runs on the virtual clock.
func (l *EventLoop) Virtual() bool { return l.virtual }

// after returns the time d from now, without overflowing.
func (l *EventLoop) after(d time.Duration) time.Duration {
	now := l.Now()
	return now + min(d, never-1-now)
}

// A Timer is a callback that joins the ready queue when its time has come.
type Timer struct {
	loop  *EventLoop
	job   job
	due   time.Duration
	id    int         // counts up, so that equal deadlines keep their order
	index int         // in the heap, or -1
	spent atomic.Bool // it has run, or is cancelled

	undivert func() // set while a Scope has it
}

// CallLater queues f once d has passed. Timers with the same deadline run in
// the order in which they were set.
func (l *EventLoop) CallLater(d time.Duration, f func()) *Timer {
	timer := &Timer{loop: l, job: l.newCallback("CallLater", f), due: l.after(d), index: -1}
	l.do(func() { timer.set(d) })
	return timer
}

// Due returns the time on the loop's clock for which the timer is set.
func (tm *Timer) Due() time.Duration { return tm.due }

// Cancel keeps the callback from running. It reports false if it came too late.
func (tm *Timer) Cancel() bool {
	if tm.spent.Swap(true) {
		return false
	}
	tm.loop.do(tm.unset)
	return true
}

// set starts the timer, which is due in d.
func (tm *Timer) set(d time.Duration) {
	l := tm.loop
	l.lastTimer++
	tm.id, tm.index = l.lastTimer, -1
	if l.observer != nil {
		l.observer.timer(TimerSet, tm)
	}
	if !l.scope.divert(tm, max(d, 1)) {
		heap.Push(&l.timers, tm)
	}
}

// fire moves the timer to the ready queue.
func (tm *Timer) fire(scope *Scope) {
	if o := tm.loop.observer; o != nil {
		o.timer(TimerFired, tm)
	}
	tm.loop.queueIn(scope, tm, nil)
}

func (tm *Timer) unset() {
	l := tm.loop
	switch {
	case tm.undivert != nil:
		tm.undivert()
	case tm.index >= 0 && !l.closed:
		heap.Remove(&l.timers, tm.index)
	default:
		return
	}
	if l.observer != nil {
		l.observer.timer(TimerCancelled, tm)
	}
}

func (tm *Timer) run(*future) {
	// It may have been cancelled while it stood in the ready queue.
	if !tm.spent.Swap(true) {
		tm.job.run(nil)
	}
}

func (tm *Timer) describe(*future) string { return tm.job.describe(nil) }

func (l *EventLoop) queueDueTimers() {
	if len(l.timers) == 0 {
		return
	}
	for now := l.Now(); len(l.timers) > 0 && l.timers[0].due <= now; {
		heap.Pop(&l.timers).(*Timer).fire(nil)
	}
}

// A timerHeap keeps the earliest timer first.
type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	return a.due < b.due || a.due == b.due && a.id < b.id
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timerHeap) Push(x any) {
	timer := x.(*Timer)
	timer.index = len(*h)
	*h = append(*h, timer)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	timer := (*h)[last]
	(*h)[last], timer.index = nil, -1
	*h = (*h)[:last]
	return timer
}
