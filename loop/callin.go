package loop

import (
	"context"
	"errors"
	"sync"

	"github.com/loopbook/loopbook/internal/goroutine"
)

// Hold promises that another goroutine will call in, by [EventLoop.CallSoon] or
// [Promise.Resolve] for example. Until release is called, a loop with nothing to
// do waits, and reports no deadlock. Calling release again does nothing.
func (l *EventLoop) Hold() (release func()) {
	l.holds.Add(1)
	return sync.OnceFunc(func() {
		l.holds.Add(-1)
		l.ring()
	})
}

// Blocking runs work on a goroutine of its own, and waits for it while other
// tasks run. This is the way to call anything that blocks: the network, a file,
// a channel. Work runs beside the tasks, so it must not touch what they use.
//
// If the task is cancelled, it stops waiting at once, and ctx is cancelled.
func Blocking(work func(ctx context.Context) error) Coro {
	return func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		l := t.loop
		ctx, cancel := context.WithCancel(l.ctx)
		defer cancel()
		finished := &Promise{Describe: func() string { return "blocking work on a goroutine" }}
		// Bound first, so that even the quickest work lets the other tasks run.
		finished.bind(l)

		release := l.Hold()
		l.workers.Add(1)
		go func() {
			err := errWorkerExited
			defer func() {
				if !finished.settle(nil, err) && isPanic(err) {
					l.do(func() { l.unhandled("blocking work failed after "+t.String()+" had stopped waiting for it", err) })
				}
				l.workers.Add(-1)
				release()
			}()
			err = protect(func() error { return work(ctx) })
		}()
		return finished.Wait(t)
	}
}

var errWorkerExited = errors.New("loop: the goroutine of a Blocking call ended without returning")

// inside reports whether the caller is the loop itself or its running task,
// and so may touch the loop's state with no lock.
func (l *EventLoop) inside() bool {
	return l.current() != nil || l.runner.Load() == goroutine.ID()
}

// current returns the task of this loop that the caller is, if it is one.
func (l *EventLoop) current() *Task {
	if t := l.resumed.Load(); t != nil && t.goroutine.Load() == goroutine.ID() {
		return t
	}
	return nil
}

// do runs f now if the caller is inside the loop, and otherwise calls in.
func (l *EventLoop) do(f func()) {
	if l.inside() {
		f()
	} else {
		l.callIn(f)
	}
}

// callIn runs f for a caller outside the loop. A running loop gets it as mail.
// A loop at rest is borrowed for the moment.
func (l *EventLoop) callIn(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.runner.CompareAndSwap(0, goroutine.ID()) {
		defer l.runner.Store(0)
		f()
		return
	}
	l.inbox = append(l.inbox, f)
	l.hasMail.Store(true)
	l.ring()
}

// ring wakes the loop if it dozes.
func (l *EventLoop) ring() {
	select {
	case l.doorbell <- struct{}{}:
	default:
	}
}

func (l *EventLoop) readMail() {
	if !l.hasMail.Load() {
		return
	}
	l.mu.Lock()
	mail := l.takeMail()
	l.mu.Unlock()
	for _, f := range mail {
		f()
	}
}

// takeMail empties the inbox. The caller holds l.mu.
func (l *EventLoop) takeMail() []func() {
	mail := l.inbox
	l.inbox = nil
	l.hasMail.Store(false)
	return mail
}
