package loop

import (
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// An Event is a flag that tasks can wait for. The zero value is not set.
//
// It is for the tasks and callbacks of one loop. Another goroutine sets it by
// calling in: l.CallSoon(event.Set).
type Event struct {
	set     bool
	waiting waitList
	tag     observer.Tag
}

// Wait is a [Coro] that waits until the event is set. If it is, Wait does not yield.
func (e *Event) Wait(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	if e.set {
		return nil
	}
	_, err := e.waiting.wait(t, trace.ForEvent, e)
	return err
}

// Set raises the flag and queues all who wait, in order. They go on even if it
// is cleared before they run.
func (e *Event) Set() {
	if !e.set {
		e.set = true
		changed(e, trace.Set, nil)
		e.waiting.wakeAll()
	}
}

// Clear lowers the flag.
func (e *Event) Clear() {
	if e.set {
		e.set = false
		changed(e, trace.Cleared, nil)
	}
}

// IsSet reports whether the flag is up.
func (e *Event) IsSet() bool { return e.set }

// String says whether the event is set, and how many wait for it.
func (e Event) String() string {
	if e.set {
		return "Event: set"
	}
	return "Event: not set" + e.waiting.summary("waiting")
}

func (e *Event) state(l *EventLoop) trace.Object {
	state := trace.Object{Kind: trace.Flag, ID: l.hooks.observer.Number(&e.tag)}
	if e.set {
		state.Level = 1
	}
	return state
}
