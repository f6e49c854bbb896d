package rt

import (
	"context"
	"errors"
	"math"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/loop"
)

// The cost, in steps, of what lowered code polls at.
const (
	turnSteps = 1
	callSteps = 10
)

// A meter counts down the steps of a scope, and of the scopes around it.
type meter struct {
	left  atomic.Int64
	scope *Scope
	outer *meter
}

// outOfSteps is why a scope stops when its meter runs out.
var outOfSteps = &Ending{Kind: Interrupted}

func (m *meter) charge(steps int64) {
	for ; m != nil; m = m.outer {
		if m.left.Add(-steps) < 0 {
			m.scope.stop(outOfSteps)
		}
	}
}

func (kernel) Spend(b host.Budget, f func(context.Context)) error {
	defer holdPolls()()
	scope := newMeteredScope(int64(b.Steps))
	clock := waitClock{meter: scope.meter, allowed: b.Wait}
	stopped, err := scope.confine(func() { f(context.Background()) }, waitSample, clock.tick)
	if !stopped {
		return err
	}
	return &host.Overrun{Budget: b, Blocked: scope.ending.Load() != outOfSteps, At: scope.lastLine()}
}

func (kernel) Limit(d time.Duration, f func()) error {
	stopped, err := newMeteredScope(math.MaxInt64).confine(f, max(d, 1), func() bool { return true })
	if stopped {
		return context.DeadlineExceeded
	}
	return err
}

func newMeteredScope(steps int64) *Scope {
	s := NewScope()
	s.meter = &meter{scope: s, outer: currentThread().scope.meter}
	s.meter.left.Store(steps)
	return s
}

// confine runs f in s, and ends all that f leaves running. It stops f early if
// its steps run out, or if enough, which is asked at each interval, says so.
func (s *Scope) confine(f func(), interval time.Duration, enough func() bool) (stopped bool, err error) {
	parent := currentThread()
	done := s.start(parent, f)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for waiting := true; waiting; {
		select {
		case own := <-done:
			ending := s.finish(own)
			if s.hasSpawned.Load() {
				s.stop(&Ending{Kind: Interrupted})
			}
			return s.ending.Load() == outOfSteps, ending.asError()
		case <-ticker.C:
			waiting = !enough()
		case <-parent.scope.stopped:
			waiting = false
		}
	}
	s.Interrupt()
	select {
	case <-done:
	case <-time.After(time.Second): // it is in a native call, and will end when that does
	}
	if parent.scope.ending.Load() != nil {
		s.mu.Lock()
		trace := s.trace
		s.mu.Unlock()
		parent.scope.note(parent, append(trace, traceback()...))
		parent.exit()
	}
	return true, nil
}

func (s *Scope) lastLine() host.Position {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, trace := range []Trace{s.trace, s.other} {
		if len(trace) > 0 {
			return trace[0].Position
		}
	}
	return host.Position{}
}

func (e *Ending) asError() error {
	switch {
	case e == nil:
		return nil
	case e.Value != nil && e.Trace != nil:
		return &loop.PanicError{Value: e.Value, Traceback: e.Trace.String()}
	}
	return errors.New(e.Report())
}

const waitSample = 20 * time.Millisecond

// A waitClock measures how long a scope is blocked, by looking at it now and
// then. Time in which it wants a processor and has none does not count.
type waitClock struct {
	meter                   *meter
	allowed, idle, stepless time.Duration
	left                    int64
}

// tick reports whether the scope has waited for too long.
func (c *waitClock) tick() bool {
	if processIsIdle() {
		c.idle += waitSample
	}
	// The process is never idle beside a busy goroutine of another cell, nor while a
	// library spins. Then only a long time without a single step gives a wait away.
	if left := c.meter.left.Load(); left != c.left {
		c.left, c.stepless = left, 0
	} else {
		c.stepless += waitSample
	}
	return c.idle >= c.allowed || c.stepless >= 3*c.allowed
}

// processIsIdle reports whether the caller is the only goroutine with work to do.
func processIsIdle() bool {
	samples := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()+samples[1].Value.Uint64() <= 1
}
