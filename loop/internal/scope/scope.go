// Package scope knows which family of tasks each entry of a ready queue belongs
// to, and so when a family has nothing left to run. Package durable needs that
// to replay a workflow in its first order.
package scope

import "github.com/loopbook/loopbook/loop/internal/fifo"

// A Tracker mirrors a ready queue with the scope of each entry. The zero S is no scope.
type Tracker[S comparable] struct {
	queue   fifo.Queue[S]
	running S
	busy    map[S]activity
}

// An activity is what is known of a scope while it has entries.
type activity struct {
	entries int // queued or running
	onIdle  []func()
}

// NewTracker begins to mirror a queue that has so many entries, all of no scope.
func NewTracker[S comparable](queued int) *Tracker[S] {
	t := &Tracker[S]{busy: map[S]activity{}}
	for range queued {
		t.queue.Push(t.running)
	}
	return t
}

// Queued says that an entry of s has joined the queue.
func (t *Tracker[S]) Queued(s S) {
	t.queue.Push(s)
	if s != *new(S) {
		a := t.busy[s]
		a.entries++
		t.busy[s] = a
	}
}

// Begin says that the first entry leaves the queue, and runs.
func (t *Tracker[S]) Begin() { t.running = t.queue.Pop() }

// Running returns the scope of the entry that is running. A nil tracker knows of none.
func (t *Tracker[S]) Running() (s S) {
	if t != nil {
		s = t.running
	}
	return s
}

// End says that the running entry is over.
func (t *Tracker[S]) End() {
	s := t.running
	t.running = *new(S)
	a := t.busy[s]
	if a.entries--; a.entries > 0 {
		t.busy[s] = a
		return
	}
	delete(t.busy, s)
	for _, f := range a.onIdle {
		f()
	}
}

// WhenIdle calls f once no entry of s is queued or running, which may be now.
func (t *Tracker[S]) WhenIdle(s S, f func()) {
	a, busy := t.busy[s]
	if !busy {
		f()
		return
	}
	a.onIdle = append(a.onIdle, f)
	t.busy[s] = a
}
