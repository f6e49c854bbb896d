package loop

import (
	"fmt"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// A Semaphore lets a limited number of tasks through at a time, in the order in
// which they asked. It is for the tasks of one loop.
type Semaphore struct {
	free, initial int
	waiting       waitList
	tag           observer.Tag
}

// NewSemaphore returns a semaphore with n permits.
func NewSemaphore(n int) *Semaphore {
	if n < 0 {
		panic(phrase.Sprintf("loop: NewSemaphore needs zero or more permits, and got %d", n))
	}
	return &Semaphore{free: n, initial: n}
}

// Acquire is a [Coro] that takes a permit. If one is free, Acquire does not yield.
func (s *Semaphore) Acquire(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	if !s.Locked() {
		s.free--
		changed(s, trace.Acquired, t)
		return nil
	}
	granted, err := s.waiting.wait(t, trace.ForPermit, s)
	if granted && err != nil { // cancelled with the permit in hand
		s.free++
		changed(s, trace.Released, t)
	}
	s.grant(s.free)
	return err
}

// Release gives a permit back, to the task that has waited longest if any waits.
func (s *Semaphore) Release() {
	s.free++
	changed(s, trace.Released, nil)
	s.grant(1)
}

// Locked reports whether Acquire would have to wait.
func (s *Semaphore) Locked() bool { return s.free == 0 || s.waiting.anyoneWaits() }

// grant hands up to n free permits to waiters.
func (s *Semaphore) grant(n int) {
	for w := range s.waiting.all() {
		if n == 0 {
			return
		}
		if !w.Done() {
			s.free, n = s.free-1, n-1
			changed(s, trace.Acquired, w.task)
			w.Resolve(nil)
		}
	}
}

// String says how many permits are free, and how many tasks wait for one.
func (s Semaphore) String() string {
	return fmt.Sprintf("Semaphore: %d free%s", s.free, s.waiting.summary("waiting"))
}

func (s *Semaphore) state(l *EventLoop) trace.Object {
	return trace.Object{Kind: trace.Semaphore, ID: l.hooks.observer.Number(&s.tag), Level: s.free, Capacity: s.initial}
}
