package loop

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// Run runs main as a task on a fresh loop, and returns its error. Tasks that
// main leaves behind are cancelled and may clean up, as [EventLoop.Close] tells.
func Run(main Coro, opts ...Option) error {
	l := New(opts...)
	return l.session(func() error {
		ending, err := l.runMain(main)
		l.shutDown(ending)
		return err
	})
}

// RunUntilComplete runs main as a task until it finishes, and returns its error.
// Other tasks stay where they are, and go on when the loop next runs.
func (l *EventLoop) RunUntilComplete(main Coro) error {
	return l.session(func() error {
		_, err := l.runMain(main)
		l.reportUnretrieved(l.warn)
		return err
	})
}

// RunForever runs until [EventLoop.Stop] is called. With nothing to do it waits
// for another goroutine to call in: that is no deadlock.
func (l *EventLoop) RunForever() error {
	return l.session(func() error {
		l.forever = true
		err := l.runUntil(func() bool {
			if l.tasks.Len() == 0 { // so no task will ask, and the end may be far off
				l.reportUnretrieved(l.warn)
			}
			return l.stopping
		})
		l.reportUnretrieved(l.warn)
		return err
	})
}

// RunTurn runs one turn of the loop, after waiting for a timer if nothing is
// ready. It reports whether there is work for another.
func (l *EventLoop) RunTurn() (more bool) {
	err := l.session(func() error {
		if l.hasWork() {
			if err := l.runUntil(func() bool { return true }); err != nil {
				return err
			}
		}
		if more = l.hasWork(); !more {
			l.reportUnretrieved(l.warn)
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

// Now returns the time on the loop's clock, since the loop began.
func (l *EventLoop) Now() time.Duration {
	if s := l.isolatingScope(); s != nil {
		return s.Clock()
	}
	return l.clock.Now()
}

// Virtual reports whether the loop runs on the virtual clock.
func (l *EventLoop) Virtual() bool { return l.clock.Virtual }

// String says which clock the loop has, and its time.
func (l *EventLoop) String() string {
	return fmt.Sprintf("EventLoop: at %v on the %s clock", l.Now(), l.clockName())
}

// runMain runs main as a task, and says why the run ended.
func (l *EventLoop) runMain(main Coro) (ending trace.Cause, err error) {
	task := l.Spawn(main)
	// The loop hears that main has finished as any waiter would, a turn later.
	var end mainWaiter
	task.addWaiter(&end)
	err = l.runUntil(func() bool { return end.heard || l.stopping })
	switch {
	case task.Done():
		return trace.Cause{Kind: trace.ByMainEnd, Task: task.id}, task.Err()
	case err == nil:
		err = phrase.Errorf("%w before %v finished", ErrStopped, task)
	case !errors.Is(err, ErrStopped):
		return trace.Cause{Kind: trace.ByDeadlock}, err
	}
	return trace.Cause{Kind: trace.ByStop}, err
}

// A mainWaiter waits for the main task on the loop's behalf.
type mainWaiter struct{ heard bool }

func (w *mainWaiter) run(*future) { w.heard = true }
