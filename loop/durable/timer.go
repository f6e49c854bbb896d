package durable

import (
	"time"

	"github.com/loopbook/loopbook/loop"
)

// freeYields is how often a workflow may Sleep(0) between two checkpoints at no
// cost. Code that polls is never idle, so further yields go through the gate.
const freeYields = 100

// A timer is a loop.Sleep, WaitFor or CallLater of the workflow's own code. It
// races with the steps, so its firing is a checkpoint like theirs.
type timer struct {
	run             *run
	number, follows int64
	length          time.Duration
	began           int64
	fire            func()
	alarm           *loop.Timer
}

func (r *run) divert(d time.Duration, fire func()) (cancel func()) {
	if r.arming {
		return nil
	}
	if r.halted() {
		return func() {}
	}
	r.schedule()
	if d == 0 && r.yields < freeYields {
		r.yields++
		return nil
	}
	r.lastTimer++
	tm := &timer{run: r, number: r.lastTimer, follows: r.passed, length: d, fire: fire}
	r.timers[tm.number] = tm
	if r.live {
		tm.arm()
	} else {
		r.heldBack = append(r.heldBack, tm.arm)
	}
	return tm.cancel
}

func (tm *timer) arm() {
	r := tm.run
	if r.timers[tm.number] == nil { // it has fired or been cancelled during the replay
		return
	}
	tm.began = r.clock.now()
	r.arming = true
	tm.alarm = r.loop.CallLater(tm.length, tm.expire)
	r.arming = false
}

func (tm *timer) disarm() {
	if tm.alarm != nil {
		tm.alarm.Cancel()
	}
}

func (tm *timer) expire() {
	switch r := tm.run; {
	case r.halted():
	case !r.ordered():
		tm.release()
	default:
		r.record(checkpoint{
			kind: kindTimer, number: tm.number, name: tm.length.String(), follows: tm.follows,
			outcome: statusDone, began: tm.began,
		})
	}
}

// release lets the workflow's code see that the timer has fired.
func (tm *timer) release() {
	delete(tm.run.timers, tm.number)
	tm.fire()
}

func (tm *timer) cancel() {
	delete(tm.run.timers, tm.number)
	tm.disarm()
}
