package loop

import (
	"runtime"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
	"github.com/loopbook/loopbook/loop/internal/scope"
	"github.com/loopbook/loopbook/loop/internal/watchdog"
)

// hooks is where the six files of the lesson meet all that follows a run: the
// watchdog, an observer, and durable's scopes. Only a scope ever changes what
// happens, by taking over the timers of its tasks.
type hooks struct {
	loop     *EventLoop
	watchdog watchdog.Watchdog
	observer *observer.Observer     // nil unless somebody observes
	scopes   *scope.Tracker[*Scope] // nil until a scope is used
}

func (h *hooks) turnBegins() {
	l := h.loop
	l.turns++
	l.clock.Follow(l.timers.Earliest(), l.inbox.Expecting())
}

func (h *hooks) queued(j job, from *future) {
	if h.followed() {
		h.followQueued(j, from)
	}
}

// followed reports whether anybody needs to hear of every job.
func (h *hooks) followed() bool { return h.observer != nil || h.scopes != nil }

func (h *hooks) followQueued(j job, from *future) {
	var entered *Scope
	if h.scopes != nil {
		entered = h.loop.trackScope(j)
	}
	if h.observer != nil {
		h.loop.observeQueued(j, from)
	}
	if entered != nil {
		entered.noteOutside()
	}
}

func (h *hooks) jobBegins() {
	h.watchdog.Reset()
	if h.scopes != nil {
		h.scopes.Begin()
	}
	if h.observer != nil {
		h.observer.Begin()
	}
}

func (h *hooks) jobEnded() {
	if h.observer != nil {
		h.observer.End()
	}
	if h.scopes != nil {
		h.scopes.End()
	}
}

func (h *hooks) resuming(t *Task) {
	h.loop.resumed.Store(t)
	if h.observer != nil {
		h.observer.Resumed(t.wakeErr, t.cancelRequests > 0 && isCancellation(t.wakeErr))
	}
	if h.scopes != nil {
		t.endDivertedYield()
	}
}

func (h *hooks) pausing(t *Task) {
	if h.loop.closing && t.killed { // this is one of its deferred calls
		runtime.Goexit()
	}
	if h.scopes != nil && t.scope != nil && t.awaiting == nil {
		t.divertYield()
	}
	if h.watchdog.Overdue() {
		t.warnSlow(true)
	}
	if h.observer != nil {
		t.observePause()
	}
}

func (h *hooks) finished(t *Task, err error) {
	if h.watchdog.Overdue() {
		t.warnSlow(false)
	}
	if h.observer != nil {
		t.observeEnd(err)
	}
}

func (h *hooks) cancelRequested(t *Task) {
	if h.observer == nil {
		return
	}
	var pos host.Position
	if h.loop.current() != nil {
		pos = h.observer.Caller()
	}
	h.observer.CancelRequested(t.id, t.cancelRequests, pos)
}

// withdrawing is called as WaitFor or Group takes back its own request.
func (h *hooks) withdrawing(t *Task, cause trace.Cause) {
	if h.observer != nil {
		h.observer.Withdrawn(t.id, cause)
	}
}

func (h *hooks) passingCancel(t *Task) (done func()) {
	return h.because(trace.Cause{Kind: trace.ByWaiter, Task: t.id})
}

// because makes c the cause of what happens, until done is called.
func (h *hooks) because(c trace.Cause) (done func()) {
	if h.observer == nil {
		return func() {}
	}
	return h.observer.Because(c)
}

func (h *hooks) timerSet(tm *Timer) {
	if h.observer != nil {
		tm.observe(trace.TimerSet)
	}
	if s := h.scopes.Running(); s != nil && s.divert(tm, max(tm.length, 1)) {
		h.loop.timers.Remove(&tm.entry)
	}
}

func (h *hooks) timerFired(tm *Timer) {
	if h.observer != nil {
		tm.observe(trace.TimerFired)
	}
}

func (h *hooks) timerCancelled(tm *Timer, wasSet bool) {
	if tm.undivert != nil {
		tm.undivert()
		wasSet = true
	}
	if wasSet && h.observer != nil {
		tm.observe(trace.TimerCancelled)
	} else if h.observer != nil {
		h.observer.Dropped(tm.entry.ID)
	}
}

func (h *hooks) idling() {
	if h.observer != nil {
		h.loop.observeIdle()
	}
}
