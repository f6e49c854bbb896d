package loop

// An Event is a flag that tasks can wait for. The zero value is not set.
//
// It is for the tasks and callbacks of one loop. Another goroutine sets it by
// calling in: l.CallSoon(event.Set).
type Event struct {
	set     bool
	waiters line
}

// Wait is a [Coro] that waits until the event is set. If it is, Wait does not yield.
func (e *Event) Wait(t *Task) error {
	if e.set {
		return nil
	}
	_, err := e.waiters.wait(t, func() string { return "an Event to be set" })
	return err
}

// Set raises the flag and queues all who wait, in order. They go on even if it
// is cleared before they run.
func (e *Event) Set() {
	if e.set {
		return
	}
	e.set = true
	for w := e.waiters.Front(); w != nil; w = w.Next() {
		w.Value.(*Promise).Resolve(nil)
	}
}

// Clear lowers the flag.
func (e *Event) Clear() { e.set = false }

// IsSet reports whether the flag is up.
func (e *Event) IsSet() bool { return e.set }
