package rt

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// awaitAside makes a wait of package sync stoppable: another goroutine does the
// waiting. If the caller has been stopped by then, that one calls giveBack.
func awaitAside(wait, giveBack func()) (stopped bool) {
	t := currentThread()
	var settled atomic.Bool
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		park(wait)
		if settled.Swap(true) {
			giveBack()
		}
	}()
	var fault any
	park(func() {
		select {
		case fault = <-done:
		case <-t.scope.stopped:
			stopped = !settled.Swap(true)
		}
	})
	if fault != nil {
		panic(fault)
	}
	return stopped
}

func acquire(try func() bool, lock, unlock func()) {
	const attempts = 4 // most waits are shorter than starting a goroutine
	for range attempts {
		if try() {
			return
		}
		runtime.Gosched()
	}
	if awaitAside(lock, unlock) {
		currentThread().exit()
	}
}

func lockMutex(m *sync.Mutex)     { acquire(m.TryLock, m.Lock, m.Unlock) }
func lockRWMutex(m *sync.RWMutex) { acquire(m.TryLock, m.Lock, m.Unlock) }
func readLock(m *sync.RWMutex)    { acquire(m.TryRLock, m.RLock, m.RUnlock) }

func unlockMutex(m *sync.Mutex)     { unlock(m) }
func unlockRWMutex(m *sync.RWMutex) { unlock(m) }

// unlock skips the deferred Unlock that follows a stopped Cond.Wait, which gave
// the lock up and never took it back.
func unlock(l sync.Locker) {
	if s := currentThread().scope; s.ending.Load() == nil || !s.adjustReleased(l, -1) {
		l.Unlock()
	}
}

func (s *Scope) adjustReleased(l sync.Locker, by int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.released == nil {
		s.released = map[sync.Locker]int{}
	}
	if s.released[l]+by < 0 {
		return false
	}
	s.released[l] += by
	return true
}

// lockLocker and unlockLocker serve calls through the interface, as in cond.L.Lock().
func lockLocker(l sync.Locker) {
	switch l := l.(type) {
	case *sync.Mutex:
		lockMutex(l)
	case *sync.RWMutex:
		lockRWMutex(l)
	default:
		l.Lock()
	}
}

func unlockLocker(l sync.Locker) {
	if isMutex(l) {
		unlock(l)
	} else {
		l.Unlock()
	}
}

func isMutex(l sync.Locker) bool {
	switch l.(type) {
	case *sync.Mutex, *sync.RWMutex:
		return true
	}
	return false
}

func waitCond(c *sync.Cond) {
	passOn := func() {
		c.Signal() // the one that woke us was meant for a live waiter
		c.L.Unlock()
	}
	if awaitAside(c.Wait, passOn) {
		t := currentThread()
		if isMutex(c.L) {
			t.scope.adjustReleased(c.L, +1)
		}
		t.exit()
	}
}

func waitGroup(wg *sync.WaitGroup) {
	if awaitAside(wg.Wait, func() {}) {
		currentThread().exit()
	}
}

func goInGroup(wg *sync.WaitGroup, f func()) {
	wg.Add(1)
	call := spawned("a goroutine", f)
	go func() {
		defer wg.Done()
		call()
	}()
}
