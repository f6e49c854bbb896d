// Package watchdog notices a step that holds its loop too long.
//
// Reading the clock at each step would slow a switch by a third. So a timer
// counts up while the loop is awake, and each step sets the count back to zero.
package watchdog

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	ticksPerLimit = 4
	// A step that has lasted this many limits may never end.
	stuckAfterLimits = 50
)

// A Watchdog watches one loop.
type Watchdog struct {
	Limit time.Duration // how long a step may take; zero for as long as it likes
	// Stuck is called, on another goroutine, during a step that is far over the limit.
	Stuck func(held time.Duration)

	ticks atomic.Int32

	mu    sync.Mutex
	timer *time.Timer
	on    bool
}

// Start begins to count, as the loop wakes.
func (w *Watchdog) Start() {
	if w.Limit <= 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.on = true
	w.ticks.Store(0)
	if w.timer == nil {
		w.timer = time.AfterFunc(w.Limit/ticksPerLimit, w.tick)
	} else {
		w.timer.Reset(w.Limit / ticksPerLimit)
	}
}

// Stop ends the count, as the loop idles or its run ends.
func (w *Watchdog) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.on {
		w.on = false
		w.timer.Stop()
	}
}

// Reset says that a step begins.
func (w *Watchdog) Reset() {
	if w.ticks.Load() != 0 {
		w.ticks.Store(0)
	}
}

// Overdue reports whether the current step has lasted longer than the limit.
func (w *Watchdog) Overdue() bool { return w.ticks.Load() > ticksPerLimit }

func (w *Watchdog) tick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.on {
		return
	}
	w.timer.Reset(w.Limit / ticksPerLimit)
	if w.ticks.Add(1) == stuckAfterLimits*ticksPerLimit {
		w.Stuck(stuckAfterLimits * w.Limit)
	}
}
