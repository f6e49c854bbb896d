package loop

import (
	"fmt"
	"time"
)

// WaitFor runs c on the awaiting task, and cancels it if it takes longer than d.
// It waits for c to return, and turns that cancellation into [ErrTimeout].
// If d is not positive, c does not start.
func WaitFor(d time.Duration, c Coro) Coro {
	return NamedAfter(c, func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		if d <= 0 {
			return timeOutAtOnce(t, c)
		}
		limit := &timeout{task: t, length: d}
		timer := &Timer{loop: t.loop, job: limit, due: t.loop.after(d)}
		timer.set(d)
		defer timer.Cancel()

		before := t.Cancelling()
		err := t.Await(c)
		// If somebody else has cancelled the task as well, that wins.
		if limit.expired && t.Uncancel() <= before && isCancellation(err) {
			return ErrTimeout
		}
		return err
	})
}

// timeOutAtOnce takes the same turns as asyncio does for it.
func timeOutAtOnce(t *Task, c Coro) error {
	task := t.Spawn(c)
	task.Cancel()
	if err := t.Await(Wait(AllDone, task)); err != nil {
		return err
	}
	return ErrTimeout
}

// A timeout is a timer's job that cancels a task.
type timeout struct {
	task    *Task
	length  time.Duration
	expired bool
}

func (limit *timeout) run(*future) {
	limit.expired = true
	limit.task.cancel()
}

func (limit *timeout) describe(*future) string {
	return fmt.Sprintf("%s's WaitFor(%v) runs out", limit.task.Name(), limit.length)
}
