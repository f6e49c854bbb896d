package loop

import (
	"errors"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/clock"
)

// How long cancelled tasks may take to clean up when their loop closes.
const (
	realGrace    = 3 * time.Second
	virtualGrace = time.Minute
	graceTurns   = 10_000

	// After that they are cancelled again a few times, with no time to sleep.
	lastRounds     = 3
	lastRoundTurns = 20

	maxInstantErrors = 100 // see outcomeOf
)

// Close cancels the unfinished tasks, oldest first, and runs the loop while
// they clean up. They have three seconds (a minute on the virtual clock) or
// 10,000 turns. A task that outlasts that is warned about and ended where it
// waits; its deferred calls still run. Close also waits for [Blocking] work.
// A closed loop has no goroutines and cannot run again.
func (l *EventLoop) Close() error {
	err := l.session(func() error {
		l.shutDown(trace.Cause{Kind: trace.ByClose})
		return nil
	})
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}

// Closing reports whether the loop is ending its leftover tasks, or has closed.
// A task can tell by it why it was cancelled. Call it from inside the loop, or
// while the loop is not running.
func (l *EventLoop) Closing() bool { return l.closing }

// A shutdown is a loop's last turns.
type shutdown struct {
	*EventLoop
	why       trace.Cause
	deadline  time.Duration
	lastTurn  int
	announced bool
}

func (l *EventLoop) shutDown(why trace.Cause) {
	l.closing = true
	l.takeCalls()
	grace := realGrace
	if l.clock.Virtual {
		grace = virtualGrace
	}
	s := &shutdown{EventLoop: l, why: why, deadline: l.clock.After(grace), lastTurn: l.turns + graceTurns}

	inTime := s.cancelRound()
	if inTime {
		s.takeLastTurns()
	}
	// Cleaning up may spawn tasks. asyncio abandons those; here they are cancelled too.
	for inTime && l.tasks.Len() > 0 {
		inTime = s.cancelRound()
	}
	if l.tasks.Len() > 0 {
		s.endByForce()
	}
	s.waitForThreads()
	l.closed = true
	l.takeCalls()
	l.empty()
	l.reportUnretrieved(l.warn)
}

// cancelRound cancels the unfinished tasks and runs the loop until they have
// finished. It reports whether they did so within the limits.
func (s *shutdown) cancelRound() bool {
	tasks := s.allTasks()
	if len(tasks) == 0 {
		return true
	}
	if o := s.hooks.observer; o != nil && !s.announced {
		s.announced = true
		o.Emit(&trace.Event{Kind: trace.Unwinding, Cause: s.why})
	}
	s.cancelAll(tasks, s.why)
	for _, t := range tasks {
		for !t.Done() {
			if s.turns >= s.lastTurn || !s.cleanUpTurn() {
				return false
			}
		}
	}
	// As in asyncio.run, which gathers them: two more turns pass before the end.
	s.turn()
	s.turn()
	return true
}

// cleanUpTurn runs one turn, unless nothing more can happen by the deadline.
func (s *shutdown) cleanUpTurn() bool {
	if s.ready.Len() == 0 {
		heldInTime := s.inbox.Holds() > 0 && s.clock.Now() < s.deadline
		if s.timers.Earliest() > s.deadline && !heldInTime && !s.inbox.Pending() {
			return false
		}
		s.idleUntil(min(s.deadline, s.timers.Earliest()))
	}
	s.obeyStopButton()
	s.turn()
	return s.clock.Now()-time.Second <= s.deadline // a busy task's turns can be slow
}

// takeLastTurns lets callbacks run for as long as asyncio.run does, which spends
// four turns on closing its generators and its threads.
func (s *shutdown) takeLastTurns() {
	for range 4 {
		if s.ready.Len() > 0 || s.timers.Earliest() <= s.clock.Now() {
			s.turn()
		}
	}
}

func (s *shutdown) endByForce() {
	s.warn(&trace.Warning{Kind: trace.EndedByForce, Blocked: s.blocked()}, nil)
	for range lastRounds {
		s.deadline, s.lastTurn = s.clock.Now(), s.turns+lastRoundTurns
		s.cancelRound()
	}
	s.killTasks()
}

// waitForThreads waits for Blocking work, whose contexts are cancelled by now.
func (s *shutdown) waitForThreads() {
	for warned := false; s.threads.Load() > 0 && (!warned || s.ctx.Err() == nil); s.obeyStopButton() {
		if warned {
			s.block(clock.Never, s.ctx.Done())
		} else if warned = s.block(realGrace, nil); warned {
			s.warn(&trace.Warning{Kind: trace.ThreadsLinger, Count: int(s.threads.Load())}, nil)
		}
	}
}

// cancelAll cancels tasks, in order, for one reason.
func (l *EventLoop) cancelAll(tasks []*Task, why trace.Cause) {
	defer l.hooks.because(why)()
	for _, t := range tasks {
		t.cancel()
	}
}

// outcomeOf returns the error of f, which is complete, with no pause. But a task
// that ignores one such error after another would never pause, and nothing could
// end it. So while the loop closes, such a task is made to.
func (t *Task) outcomeOf(f *future) error { return t.atOnce(f.retrieve()) }

// atOnce is outcomeOf for an error that comes from no future.
func (t *Task) atOnce(err error) error {
	if t.loop.closing && err != nil {
		if t.instantErrors++; t.instantErrors > maxInstantErrors {
			_ = t.yield()
		}
	}
	return err
}

// abort ends every task at once, because the goroutine that runs the loop is
// itself ending. The loop is left empty, and can run again.
func (l *EventLoop) abort() {
	o := l.hooks.observer
	if l.onWarning == nil {
		l.reportUnretrieved(warnOnly) // a failure that went unnoticed is often why the run had to be stopped
	}
	defer func() {
		// An observer may be the user's code, which cannot run any more.
		l.hooks.observer, l.hooks.scopes, l.closing = nil, nil, true
		l.killTasks()
		l.hooks.observer, l.failed, l.closing = o, nil, l.closed
		l.empty()
	}()
	if o != nil {
		o.Emit(&trace.Event{Kind: trace.RunEnded, Err: ErrInterrupted})
	}
}

// killTasks ends each task where it waits. Its deferred calls run, but cannot await.
func (l *EventLoop) killTasks() {
	for l.tasks.Len() > 0 {
		t := l.tasks.Front().Value.(*Task)
		t.killed = true
		if t.awaiting != nil {
			t.awaiting.outcome().removeWaiter(t)
		}
		if t.stack.Started() {
			l.resumed.Store(t)
			t.stack.Kill()
		} else {
			t.finish(ErrCancelled)
		}
	}
}

// empty drops what is ready, and the timers.
func (l *EventLoop) empty() {
	l.ready.Clear()
	l.timers.Clear()
	l.batch, l.hooks.scopes = 0, nil
	if l.hooks.observer != nil {
		l.hooks.observer.Forget()
	}
}
