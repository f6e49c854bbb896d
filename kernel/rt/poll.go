package rt

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A native call costs as much as several lowered statements, so functions and loops
// only read a flag. Enter and Poll lower it, and a timer soon raises it again.
const pollInterval = 5 * time.Millisecond

var polls struct {
	sync.Mutex
	lowered []*bool
	timer   *time.Timer
	holds   atomic.Int32 // while there is one, no flag is lowered
}

// Enter is called at the start of a function whose flag is up. It reports whether Other is to take the call.
func (f *Function) Enter() (passOn bool) {
	if currentThread().scheduled() != nil {
		f.unit.instrument()
		return true
	}
	if f.PollCalling(); f.gone.Load() {
		return true
	}
	f.refuseIfStale()
	return false
}

func (f *Function) refuseIfStale() {
	if why := f.staleness(); why != "" {
		if f.Slot == nil {
			why = fmt.Sprintf("a func value made by %s is stale: %s. Make it again", f.Origin, why)
		}
		panic(&StaleError{why})
	}
}

// Poll is called in a loop of a function whose flag is up.
func (f *Function) Poll() { f.pollAfter(turnSteps) }

// PollCalling is Poll for a loop that makes calls.
func (f *Function) PollCalling() { f.pollAfter(callSteps) }

func (f *Function) pollAfter(steps int64) {
	t := currentThread()
	t.scope.meter.charge(steps)
	t.exitIfStopped()
	if limit := stackLimit(); int64(machine.StackInUse()) > limit {
		t.overflow(limit)
	}
	if polls.holds.Load() > 0 {
		return
	}

	polls.Lock()
	defer polls.Unlock()
	if polls.holds.Load() > 0 || f.gone.Load() || f.staleness() != "" {
		return
	}
	setFlag(f.poll, false)
	polls.lowered = append(polls.lowered, f.poll)
	if polls.timer == nil {
		polls.timer = time.AfterFunc(pollInterval, raisePolls)
	} else if len(polls.lowered) == 1 {
		polls.timer.Reset(pollInterval)
	}
}

func raisePolls() {
	polls.Lock()
	defer polls.Unlock()
	for _, flag := range polls.lowered {
		setFlag(flag, true)
	}
	clear(polls.lowered)
	polls.lowered = polls.lowered[:0]
}

// holdPolls keeps every flag up until release is called, so that no call and no
// turn of a loop goes unseen.
func holdPolls() (release func()) {
	polls.holds.Add(1)
	raisePolls()
	return func() { polls.holds.Add(-1) }
}

// hurryPolls holds the flags for a while, so that goroutines which go on
// cannot hide a Stop from those that share a function with them.
func hurryPolls() { time.AfterFunc(2*grace, holdPolls()) }

// yaegi reads flags without synchronisation. Seeing one late is harmless.
//
//go:norace
//go:noinline
func setFlag(flag *bool, value bool) { *flag = value }
