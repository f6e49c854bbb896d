package loop

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
)

// WaitFor runs c on the awaiting task, and cancels it if it takes longer than d.
// It waits for c to return, and turns that cancellation into [ErrTimeout]. What
// c has joined to it, or wrapped it in, is kept for errors.Is and errors.As.
// If d is not positive, c does not start.
func WaitFor(d time.Duration, c Coro) Coro {
	return NamedAfter(c, func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		need(c != nil, "WaitFor needs a coroutine")
		if d <= 0 {
			return timeOutAtOnce(t, c)
		}
		limit := &timeout{task: t}
		limit.timer.init(t.loop, d, limit)
		limit.timer.set()
		defer limit.timer.Cancel()

		before := t.Cancelling()
		err := t.Await(c)
		if !limit.expired {
			return err
		}
		t.loop.hooks.withdrawing(t, trace.Cause{Kind: trace.ByTimeout, Task: t.id, Timer: limit.timer.entry.ID})
		switch {
		case t.Uncancel() > before || !isCancellation(err):
			return err // if somebody else has cancelled the task as well, that wins
		case err == ErrCancelled:
			return ErrTimeout
		}
		return fmt.Errorf("%w: %w", ErrTimeout, absorb(err))
	})
}

// A timeout is a timer that cancels a task.
type timeout struct {
	timer   Timer
	task    *Task
	expired bool
}

func (limit *timeout) run(*future) {
	limit.expired = true
	limit.task.cancel()
}

// timeOutAtOnce takes the same turns as asyncio does for it.
func timeOutAtOnce(t *Task, c Coro) error {
	task := t.Spawn(c)
	t.loop.cancelAll([]*Task{task}, trace.Cause{Kind: trace.ByTimeout, Task: t.id})
	if err := t.Await(Wait(AllDone, task)); err != nil {
		return err
	}
	return ErrTimeout
}
