package loop

import (
	"context"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// Hold promises that another goroutine will call in, by [EventLoop.CallSoon] or
// [Promise.Resolve] for example. Until release is called, a loop with nothing to
// do waits, and reports no deadlock, and a virtual clock keeps the real one's
// pace. Calling release again does nothing.
func (l *EventLoop) Hold() (release func()) { return l.inbox.Hold() }

// Blocking runs work on a goroutine of its own, and waits for it while other
// tasks run. This is the way to call anything that blocks: the network, a file,
// a channel. Work runs beside the tasks, so it must not touch what they use.
//
// If the task is cancelled, it stops waiting at once, and ctx is cancelled. An
// error that work then returns, other than the context's, is warned about.
func Blocking(work func(ctx context.Context) error) Coro {
	return func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		need(work != nil, "Blocking needs a function")
		ctx, cancel := context.WithCancel(t.loop.ctx)
		defer cancel()
		th := &thread{future: future{loop: t.loop}, task: t}
		th.start(func() error { return work(ctx) })
		err := t.pause(th)
		if err == ErrCancelled && th.done.Load() {
			th.reportLost(th.err) // the work may have ended just before
		}
		return err
	}
}

// A thread is a future that a goroutine completes, by calling in.
type thread struct {
	future
	task *Task
	tag  observer.Tag
}

var errThreadExited = phrase.New("loop: the goroutine of a Blocking call ended without returning")

func (th *thread) start(work func() error) {
	l, o := th.loop, th.loop.hooks.observer
	if s := th.task.scope; s != nil {
		s.noteOutside()
	}
	cause := trace.Cause{Kind: trace.ByThread, Task: th.task.id, Thread: o.Number(&th.tag)}
	release := l.Hold()
	l.threads.Add(1)
	go func() {
		err := errThreadExited
		defer func() {
			l.inbox.Post(func() {
				defer l.hooks.because(cause)()
				if !th.complete(err) {
					th.reportLost(err)
				}
			})
			l.threads.Add(-1)
			release()
		}()
		if o != nil {
			defer o.Thread(cause)()
		}
		err = protect(work)
	}()
}

// reportLost tells of an error that the task will not get, unless that only
// says that the work was stopped.
func (th *thread) reportLost(err error) {
	stopped := []error{ErrCancelled, context.Canceled, th.loop.ctx.Err(), errThreadExited}
	if err != nil && !consistsOf(err, stopped...) {
		th.loop.warn(th.task.warning(trace.ThreadFailed), err)
	}
}
