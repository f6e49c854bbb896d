package loop

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/host"
)

const (
	defaultSlowAfter = 100 * time.Millisecond
	ticksPerLimit    = 4
	// A step that has lasted this many limits may never end, so the warning
	// does not wait for it.
	stuckAfterLimits = 50
)

// A watchdog notices a step that holds the loop too long. Reading the clock at
// each step would slow a switch by a third. So a timer counts up while the loop
// is awake, and each step that ends sets the count back to zero.
type watchdog struct {
	limit time.Duration
	ticks atomic.Int32

	mu    sync.Mutex
	timer *time.Timer
	on    bool
}

func (w *watchdog) start(l *EventLoop) {
	if w.limit <= 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.on = true
	w.ticks.Store(0)
	if w.timer == nil {
		w.timer = time.AfterFunc(w.limit/ticksPerLimit, func() { w.tick(l) })
	} else {
		w.timer.Reset(w.limit / ticksPerLimit)
	}
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.on {
		w.on = false
		w.timer.Stop()
	}
}

func (w *watchdog) tick(l *EventLoop) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.on {
		return
	}
	w.timer.Reset(w.limit / ticksPerLimit)
	if w.ticks.Add(1) != stuckAfterLimits*ticksPerLimit || l.onWarning != nil {
		return
	}
	host.Stop.Adopt(l.owner)
	culprit := "a callback"
	if t := l.resumed.Load(); t != nil {
		culprit = t.introduce()
	}
	tellUser(fmt.Sprintf("loop: %s has held the loop for %v and still does. %s", culprit, stuckAfterLimits*w.limit, slowAdvice), nil)
}

func (w *watchdog) reset() {
	if w.ticks.Load() != 0 {
		w.ticks.Store(0)
	}
}

// overdue reports whether the current step has lasted longer than the limit.
func (w *watchdog) overdue() bool { return w.ticks.Load() > ticksPerLimit }

const slowAdvice = "No other task can run meanwhile: wait with loop.Sleep, and give slow or blocking calls to loop.Blocking."

func (l *EventLoop) warnSlow(culprit, where string) {
	l.watchdog.reset()
	l.warn(fmt.Sprintf("loop: %s held the loop for more than %v%s. %s", culprit, l.watchdog.limit, where, slowAdvice))
}

// warnSlow warns once for each task.
func (t *Task) warnSlow(where string) {
	if !t.warnedSlow && !t.killed {
		t.warnedSlow = true
		t.loop.warnSlow(t.introduce(), where)
	}
}

// reportPause is the part of a pause that needs the task's line.
func (t *Task) reportPause() {
	if t.loop.watchdog.overdue() {
		t.warnSlow(" before it next awaited" + at(Caller()))
	}
	if t.loop.observer != nil {
		t.loop.observer.paused(t)
	}
}
