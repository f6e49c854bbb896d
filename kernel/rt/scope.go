package rt

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// grace is how long deferred calls may run after a Stop.
const grace = 50 * time.Millisecond

// A Scope is the work that one Stop ends: a cell, and the goroutines that it starts.
type Scope struct {
	Cell string // as in "In[3]"; set before it runs, and empty for a part of a cell

	stopped              chan struct{}
	ending               atomic.Pointer[Ending]
	finished, hasSpawned atomic.Bool
	goroutines           atomic.Int64  // spawned, and not ended
	callbacks            atomic.Int64  // given to timers and contexts, and not yet called
	main                 atomic.Uint64 // the ID of its main goroutine
	moved                atomic.Bool   // that has run since the watch last looked
	claims               sync.Map      // the entries that it has made in registries
	wantsEmptyMux        atomic.Bool   // it is a whole program, and has registered no pattern yet
	meter                *meter        // nil for a cell, which may take any number of steps

	mu        sync.Mutex
	trace     Trace // of the main goroutine, or its coroutine, as it left
	other     Trace // of the first of the rest
	unwinding map[uintptr]int
	graceEnds time.Time
	unhandled *Ending
}

// NewScope returns a scope that has not run yet.
func NewScope() *Scope { return &Scope{stopped: make(chan struct{})} }

// Interrupt stops the scope, if it has not finished. It does not wait.
func (s *Scope) Interrupt() {
	if !s.finished.Load() {
		s.stop(&Ending{Kind: Interrupted})
	}
}

// Stopped returns a channel that is closed once the scope is stopped.
func (s *Scope) Stopped() <-chan struct{} { return s.stopped }

// HasGoroutines reports whether a goroutine that the scope started has yet to end.
func (s *Scope) HasGoroutines() bool { return s.callbacks.Load() > 0 || s.goroutines.Load() > 0 }

func (s *Scope) isStopped() bool { return s.ending.Load() != nil }

func (s *Scope) stop(why *Ending) (first bool) {
	if s.isStopped() {
		return false
	}
	hurryPolls() // first, so that whoever is woken by another's deferred call finds its flag up
	if !s.ending.CompareAndSwap(nil, why) {
		return false
	}
	close(s.stopped)
	return true
}

// Run runs main as a program's main goroutine. It returns nil if main returned.
func (s *Scope) Run(main func()) *Ending {
	done := s.start(outsider, main)
	defer s.awaitUnwinding()
	watch, ticker := newWatch(s), time.NewTicker(lookInterval)
	defer ticker.Stop()
	for {
		select {
		case ending := <-done:
			return s.finish(ending)
		case <-ticker.C:
		}
		if deadlock := watch.look(); deadlock != nil && !s.stop(deadlock) {
			// It is in a library's wait, such as io.Pipe's. If that ever ends, so does it.
			s.note(&thread{}, deadlock.Trace)
			return s.finish(nil)
		}
	}
}

// awaitUnwinding lets a stopped scope's deferred calls run before the next cell does.
func (s *Scope) awaitUnwinding() {
	if s.isStopped() {
		s.awaitGoroutines()
	}
}

// awaitGoroutines gives those that are about to end the time to.
func (s *Scope) awaitGoroutines() {
	for began := time.Now(); s.goroutines.Load() > 0 && time.Since(began) < 2*grace; {
		time.Sleep(time.Millisecond)
	}
}

func (s *Scope) start(parent *thread, main func()) <-chan *Ending {
	done := make(chan *Ending, 1)
	go func() {
		parent.fork(s, false).adopt()
		s.main.Store(machine.GoroutineID())
		ending := &Ending{Kind: Fatal, Message: "runtime.Goexit ended the main goroutine"}
		defer func() { done <- ending }()
		defer func() {
			if value := recover(); value != nil {
				ending = panicEnding(value)
			}
		}()
		main()
		ending = nil
	}()
	return done
}

// finish says how the scope ended, given how its main goroutine did.
func (s *Scope) finish(own *Ending) *Ending {
	s.finished.Store(true)
	stop := s.ending.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case stop == nil && own == nil:
		return s.unhandled
	case stop == nil:
		return own
	}
	ending := *stop
	if ending.Trace == nil || ending.Message == deadlockMessage && s.trace != nil {
		ending.Trace = s.trace // a census sees only the ends of a deep stack
	}
	return &ending
}

// note records where a goroutine was when the scope stopped.
func (s *Scope) note(t *thread, trace Trace) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !t.spawned && s.trace == nil {
		s.trace = trace
	} else if t.spawned && s.other == nil {
		s.other = trace
	}
}

// beginGrace lets the calling goroutine run its deferred calls in a stopped scope.
func (s *Scope) beginGrace() (end func()) {
	g := goroutine.ID()
	adjust := func(by int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.unwinding == nil {
			s.unwinding, s.graceEnds = map[uintptr]int{}, time.Now().Add(grace)
		}
		s.unwinding[g] += by
	}
	adjust(+1)
	return func() { adjust(-1) }
}

func (s *Scope) inGrace() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unwinding[goroutine.ID()] > 0 && time.Now().Before(s.graceEnds)
}

// Fail makes the calling goroutine's cell end in a panic once it has run. It
// reports false if that cell is over, or has failed already.
func Fail(ending *Ending) bool {
	t := currentThread()
	s := t.scope
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.spawned || s.finished.Load() || s.unhandled != nil {
		return false
	}
	s.unhandled = ending
	return true
}
