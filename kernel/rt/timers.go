package rt

import (
	"context"
	"maps"
	"sync"
	"time"
)

// timers lists what may still wake a goroutine, though no goroutine stands for it.
var timers timerSet

type timerSet struct {
	mu      sync.Mutex
	due     map[any]time.Time // by *time.Timer or context.Context
	pruneAt int
}

func (s *timerSet) set(timer any, due time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due == nil {
		s.due = map[any]time.Time{}
	}
	s.due[timer] = due
	if len(s.due) > s.pruneAt {
		s.prune()
		s.pruneAt = 2*len(s.due) + 16
	}
}

func (s *timerSet) prune() {
	maps.DeleteFunc(s.due, func(timer any, due time.Time) bool {
		ctx, isContext := timer.(context.Context)
		return isContext && ctx.Err() != nil || !isContext && time.Since(due) > slowestLook
	})
}

func (s *timerSet) pending() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.prune()
	return len(s.due) > 0
}

func afterFunc(d time.Duration, f func()) *time.Timer {
	timer := time.AfterFunc(d, spawned("a timer's callback", f))
	timers.set(timer, time.Now().Add(d))
	return timer
}

func resetTimer(timer *time.Timer, d time.Duration) bool {
	if timer.C == nil {
		timers.set(timer, time.Now().Add(d))
	}
	return timer.Reset(d)
}

func stopTimer(timer *time.Timer) bool {
	stopped := timer.Stop()
	if stopped && timer.C == nil {
		timers.set(timer, time.Time{})
	}
	return stopped
}

func withDeadlineCause(parent context.Context, due time.Time, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithDeadlineCause(parent, due, cause)
	timers.set(ctx, due)
	return ctx, cancel
}
