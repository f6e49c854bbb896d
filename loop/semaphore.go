package loop

import "fmt"

// A Semaphore lets a limited number of tasks through at a time, in the order in
// which they asked. It is for the tasks of one loop.
type Semaphore struct {
	free    int
	waiters line
}

// NewSemaphore returns a semaphore with n permits.
func NewSemaphore(n int) *Semaphore {
	if n < 0 {
		panic(fmt.Sprintf("loop: NewSemaphore needs zero or more permits, and got %d", n))
	}
	return &Semaphore{free: n}
}

// Acquire is a [Coro] that takes a permit. If one is free, Acquire does not yield.
func (s *Semaphore) Acquire(t *Task) error {
	if !s.Locked() {
		s.free--
		return nil
	}
	granted, err := s.waiters.wait(t, func() string { return "a permit of a Semaphore" })
	if granted && err != nil {
		s.free++ // cancelled with the permit in hand
	}
	s.grant(s.free)
	return err
}

// Release gives a permit back, to the task that has waited longest if any waits.
func (s *Semaphore) Release() {
	s.free++
	s.grant(1)
}

// Locked reports whether Acquire would have to wait.
func (s *Semaphore) Locked() bool { return s.free == 0 || s.waiters.anyoneWaits() }

// grant hands up to n free permits to waiters.
func (s *Semaphore) grant(n int) {
	for w := s.waiters.Front(); w != nil && n > 0; w = w.Next() {
		if w.Value.(*Promise).Resolve(nil) {
			s.free--
			n--
		}
	}
}
