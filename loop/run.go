package loop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/host"
)

var errRunning = errors.New("loop: this loop is running already: inside a task, use t.Await or t.Spawn")

// Run runs main as a task on a fresh loop, and returns its error. Tasks that
// main leaves behind are cancelled and may clean up, as [EventLoop.Close] tells.
func Run(main Coro, opts ...Option) error {
	l := New(opts...)
	return l.session(func() error {
		err := l.untilComplete(main)
		l.shutDown()
		return err
	})
}

// RunUntilComplete runs main as a task until it finishes, and returns its error.
// Other tasks stay where they are, and go on when the loop next runs.
func (l *EventLoop) RunUntilComplete(main Coro) error {
	return l.session(func() error {
		err := l.untilComplete(main)
		l.reportUnretrieved(l.unhandled)
		return err
	})
}

// RunForever runs until [EventLoop.Stop] is called. With nothing to do it waits
// for another goroutine to call in: that is no deadlock.
func (l *EventLoop) RunForever() error {
	return l.session(func() error {
		defer l.Hold()()
		err := l.until(func() bool {
			if l.tasks.first == nil { // so no task will ask, and the end may be far off
				l.reportUnretrieved(l.unhandled)
			}
			return l.stopping
		})
		l.reportUnretrieved(l.unhandled)
		return err
	})
}

// RunTurn runs one turn of the loop, after waiting for a timer if nothing is
// ready. It reports whether there is work for another.
func (l *EventLoop) RunTurn() (more bool) {
	err := l.session(func() error {
		if l.hasWork() {
			if err := l.until(func() bool { return true }); err != nil {
				return err
			}
		}
		if more = l.hasWork(); !more {
			l.reportUnretrieved(l.unhandled)
		}
		return nil
	})
	if errors.Is(err, errRunning) {
		panic(err)
	}
	return more
}

// Stop ends the run once the current turn is over. If the loop is not running,
// its next run lasts one turn. No task is cancelled.
func (l *EventLoop) Stop() {
	l.do(func() { l.stopping = true })
}

func (l *EventLoop) untilComplete(main Coro) error {
	task := l.spawn(main, nil, nil)
	// The loop hears that main has finished as any waiter would, a turn later.
	var end finishLine
	task.listen(&end)
	err := l.until(func() bool { return end.crossed || l.stopping })
	switch {
	case task.Done():
		return task.Err()
	case err != nil:
		return err
	}
	return fmt.Errorf("%w before %v finished", ErrStopped, task)
}

// A finishLine notes that the main task has finished.
type finishLine struct{ crossed bool }

func (f *finishLine) run(*future)             { f.crossed = true }
func (f *finishLine) describe(*future) string { return "the run ends" }

// until runs turns, at least one, until enough says so.
func (l *EventLoop) until(enough func() bool) error {
	cancelled := l.ctx.Done()
	for {
		if len(l.ready) == 0 && !l.stopping {
			if !l.hasWork() {
				return l.deadlock()
			}
			l.waitForWork(never, cancelled)
		}
		l.obeyStopButton()
		if isClosed(cancelled) {
			return fmt.Errorf("%w: %w", ErrStopped, context.Cause(l.ctx))
		}
		l.turn()
		if enough() {
			return nil
		}
	}
}

// hasWork reports whether anything can still happen. Holds are read before the
// mail, because a goroutine calls in first and releases its hold afterwards.
func (l *EventLoop) hasWork() bool {
	return len(l.ready) > 0 || len(l.timers) > 0 || l.holds.Load() > 0 || l.hasMail.Load()
}

// waitForWork sleeps, using no CPU, until a timer is due, a goroutine calls in,
// the loop's clock reads limit, or the run is to end.
func (l *EventLoop) waitForWork(limit time.Duration, cancelled <-chan struct{}) {
	if len(l.timers) > 0 {
		limit = min(limit, l.timers[0].due)
	}
	working := l.workers.Load() > 0 // before the mail, as in hasWork
	gap := limit - l.Now()
	switch {
	case gap <= 0 || l.hasMail.Load():
	case limit == never:
		l.doze(never, cancelled)
	case !l.virtual:
		l.doze(gap, cancelled)
	// Blocking work takes no virtual time, unless it really outlasts the timer.
	case !working || l.doze(max(gap, time.Second), cancelled):
		l.virtualNow.Store(int64(limit))
	}
}

// doze blocks for d of real time, and reports whether nothing cut that short.
func (l *EventLoop) doze(d time.Duration, cancelled <-chan struct{}) bool {
	l.watchdog.stop()
	defer l.watchdog.start(l)
	if l.alarm == nil {
		l.alarm = time.NewTimer(d)
	} else {
		l.alarm.Reset(d)
	}
	defer l.alarm.Stop()
	select {
	case <-l.alarm.C:
		return true
	case <-l.doorbell:
	case <-cancelled:
	case <-l.stopped:
	}
	return false
}

func (l *EventLoop) obeyStopButton() {
	if isClosed(l.stopped) {
		host.Stop.Exit()
	}
}

func isClosed(c <-chan struct{}) bool {
	if c == nil {
		return false
	}
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// session makes the calling goroutine the loop's runner while body runs. If
// body never returns, as when Stop ends the goroutine, no task is left behind.
func (l *EventLoop) session(body func() error) error {
	if err := l.enter(); err != nil {
		return err
	}
	defer l.leave()

	returned := false
	defer func() {
		if !returned {
			l.abort()
		}
	}()
	if l.observer != nil {
		defer l.observer.tap()()
		l.observer.runStarted()
	}
	err := body()
	returned = true
	if l.observer != nil {
		l.observer.emit(TraceEvent{Kind: RunEnded, Err: err})
	}
	return err
}

func (l *EventLoop) enter() error {
	if l.inside() {
		return errRunning
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.runner.Load() != 0:
		return errRunning
	case l.closed:
		return ErrClosed
	}
	l.runner.Store(goroutine.ID())
	l.runs++
	l.owner, l.stopped = host.Stop.Owner(), host.Stop.Stopped()
	l.watchdog.start(l)
	return nil
}

func (l *EventLoop) leave() {
	l.watchdog.stop()
	l.retireIdleCarriers()
	l.stopping = false
	l.resumed.Store(nil)

	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.runner.Store(0)
	// Calls that came too late for this run keep their place before later ones.
	for _, f := range l.takeMail() {
		f()
	}
}
