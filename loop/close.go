package loop

import (
	"errors"
	"fmt"
	"time"
)

// How long cancelled tasks may take to clean up when their loop closes.
const (
	realGrace    = 3 * time.Second
	virtualGrace = time.Minute
	graceTurns   = 10_000

	// After that they are cancelled again a few times, with no time to sleep.
	lastWarnings     = 3
	lastWarningTurns = 20

	maxRebuffs = 100 // see outcomeOf
)

// Close cancels the unfinished tasks, oldest first, and runs the loop while
// they clean up. They have three seconds (a minute on the virtual clock) or
// 10,000 turns. A task that outlasts that is warned about and ended where it
// waits; its deferred calls still run. Close also waits for [Blocking] work.
// A closed loop has no goroutines and cannot run again.
func (l *EventLoop) Close() error {
	err := l.session(func() error {
		l.shutDown()
		return nil
	})
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}

// Closing reports whether the loop is ending its leftover tasks, or has closed.
// A task can tell by it why it was cancelled. Call it from inside the loop.
func (l *EventLoop) Closing() bool { return l.closing }

func (l *EventLoop) shutDown() {
	l.closing = true
	l.readMail()
	grace := realGrace
	if l.virtual {
		grace = virtualGrace
	}
	deadline, lastTurn := l.after(grace), l.turns+graceTurns

	inTime := l.cancelRound(deadline, lastTurn)
	if inTime {
		l.takeLastTurns()
	}
	// Cleaning up may spawn tasks. asyncio abandons those; here they are cancelled too.
	for inTime && l.tasks.first != nil {
		inTime = l.cancelRound(deadline, lastTurn)
	}
	if l.tasks.first != nil {
		l.endStubbornTasks()
	}
	l.waitForWorkers()
	l.ready, l.timers, l.closed = nil, nil, true
	l.reportUnretrieved(l.unhandled)
}

// takeLastTurns lets callbacks run for as long as asyncio.run does, which spends
// four turns on closing its generators and its threads.
func (l *EventLoop) takeLastTurns() {
	for range 4 {
		if len(l.ready) > 0 || len(l.timers) > 0 && l.timers[0].due <= l.Now() {
			l.turn()
		}
	}
}

func (l *EventLoop) endStubbornTasks() {
	l.warn("loop: the run is over, but these tasks went on after they were cancelled, and are ended by force:" +
		listWaits(l.tasks.all()) + "\nWhen Await returns an error, clean up briefly and return it.")
	for range lastWarnings {
		l.cancelRound(l.Now(), l.turns+lastWarningTurns)
	}
	l.killTasks()
}

// cancelRound cancels the unfinished tasks and runs the loop until they have
// finished. It reports whether they did so within the limits.
func (l *EventLoop) cancelRound(deadline time.Duration, lastTurn int) bool {
	tasks := l.tasks.all()
	if len(tasks) == 0 {
		return true
	}
	if l.observer != nil {
		l.observer.unwinding()
	}
	for _, t := range tasks {
		t.cancel()
	}
	for _, t := range tasks {
		for !t.Done() {
			if l.turns >= lastTurn || !l.cleanUpTurn(deadline) {
				return false
			}
		}
	}
	// As in asyncio.run, which gathers them: two more turns pass before the end.
	l.turn()
	l.turn()
	return true
}

// cleanUpTurn runs one turn, unless nothing more can happen by the deadline.
func (l *EventLoop) cleanUpTurn(deadline time.Duration) bool {
	if len(l.ready) == 0 {
		timerInTime := len(l.timers) > 0 && l.timers[0].due <= deadline
		heldInTime := l.holds.Load() > 0 && l.Now() < deadline
		if !timerInTime && !heldInTime && !l.hasMail.Load() {
			return false
		}
		l.waitForWork(deadline, nil)
	}
	l.obeyStopButton()
	l.turn()
	return l.Now() <= deadline+time.Second // a busy task's turns can be slow
}

// outcomeOf returns the error of f, which is complete, with no pause. But a task
// that meets a cancellation again and again would never pause, and nothing could
// end it. So while the loop closes, such a task is made to.
func (t *Task) outcomeOf(f *future) error {
	if t.loop.closing && f.err != nil && t.isCaller() {
		if t.rebuffs++; t.rebuffs > maxRebuffs {
			_ = t.pause(nil)
		}
	}
	return f.retrieve()
}

// waitForWorkers waits for Blocking work, whose contexts are cancelled by now.
func (l *EventLoop) waitForWorkers() {
	patience, cancelled := realGrace, (<-chan struct{})(nil)
	for l.workers.Load() > 0 && !isClosed(cancelled) {
		if l.doze(patience, cancelled) {
			l.warn(fmt.Sprintf("loop: the run is over, but waits for %d Blocking call(s) that ignore their context", l.workers.Load()))
			patience, cancelled = never, l.ctx.Done()
		}
		l.obeyStopButton()
	}
}

// abort ends every task at once, because the goroutine that runs the loop is
// itself ending. The loop is left empty, and can run again.
func (l *EventLoop) abort() {
	o := l.observer
	if l.onWarning == nil {
		// A failure that went unnoticed is often why the run had to be stopped.
		l.reportUnretrieved(func(message string, err error) { tellUser(fmt.Sprintf("loop: %s: %v", message, err), nil) })
	}
	defer func() {
		// An observer may be the user's code, which cannot run any more.
		l.observer, l.scope, l.closing = nil, nil, true
		l.killTasks()
		for _, timer := range l.timers {
			timer.index = -1
		}
		l.ready, l.batch, l.spare, l.timers, l.failed = nil, nil, nil, nil, nil
		l.closing = l.closed
		if l.observer = o; o != nil {
			o.pending = nil
		}
	}()
	if o != nil {
		o.emit(TraceEvent{Kind: RunEnded, Err: ErrInterrupted})
	}
}

func (l *EventLoop) killTasks() {
	for l.tasks.first != nil {
		l.tasks.first.kill()
	}
}
