package rt

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func TestAStoppedWaiterLeavesNoTrace(t *testing.T) {
	type values struct {
		mu   sync.Mutex
		rw   sync.RWMutex
		wg   sync.WaitGroup
		once sync.Once
	}
	for name, c := range map[string]struct{ hold, wait, release func(*values) }{
		"Mutex":     {func(v *values) { lockMutex(&v.mu) }, func(v *values) { lockMutex(&v.mu) }, func(v *values) { unlockMutex(&v.mu) }},
		"writer":    {func(v *values) { readLock(&v.rw) }, func(v *values) { lockRWMutex(&v.rw) }, func(v *values) { readUnlock(&v.rw) }},
		"reader":    {func(v *values) { lockRWMutex(&v.rw) }, func(v *values) { readLock(&v.rw) }, func(v *values) { unlockRWMutex(&v.rw) }},
		"WaitGroup": {func(v *values) { addToGroup(&v.wg, 1) }, func(v *values) { waitGroup(&v.wg) }, func(v *values) { leaveGroup(&v.wg) }},
		"Once":      {func(*values) {}, func(v *values) { doOnce(&v.once, func() { doOnce(&v.once, nil) }) }, func(*values) {}},
	} {
		t.Run(name, func(t *testing.T) {
			v := new(values)
			c.hold(v)
			mustEnd(t, deadlockMessage, func() { c.wait(v) })
			if c.release(v); *v != (values{}) {
				t.Errorf("the memory is %+v, want zeros", v)
			}
			for i := range queues {
				if n := queues[i].length.Load(); n != 0 {
					t.Errorf("%d waiters are left", n)
				}
			}
		})
	}
}

func TestRWMutexAdmitsInGosOrder(t *testing.T) {
	var rw sync.RWMutex
	var order []string
	mustReturn(t, func() {
		var wg sync.WaitGroup
		enter := func(name string, lock, unlock func(*sync.RWMutex)) {
			addToGroup(&wg, 1)
			goAndWait(queueOf(&rw), func() {
				lock(&rw)
				order = append(order, name)
				unlock(&rw)
				leaveGroup(&wg)
			})
		}
		readLock(&rw)
		enter("first writer", lockRWMutex, unlockRWMutex)
		enter("second writer", lockRWMutex, unlockRWMutex)
		enter("reader", readLock, readUnlock)
		readUnlock(&rw)
		waitGroup(&wg)
	})
	if want := []string{"first writer", "reader", "second writer"}; !slices.Equal(order, want) {
		t.Errorf("got %q, want %q", order, want)
	}
}

func TestLocksExcludeAndLoseNoWaiter(t *testing.T) {
	const goroutines, turns = 20, 300
	var mu sync.Mutex
	var rw sync.RWMutex
	var writers, readers atomic.Int32
	changed, next := sync.NewCond(&mu), 0
	mustReturn(t, func() {
		var wg sync.WaitGroup
		for i := range goroutines {
			goInGroup(&wg, func() {
				random := rand.New(rand.NewPCG(1, uint64(i)))
				for turn := range turns {
					inside, lock, unlock := &readers, readLock, readUnlock
					if random.IntN(3) == 0 {
						inside, lock, unlock = &writers, lockRWMutex, unlockRWMutex
					}
					lock(&rw)
					inside.Add(1)
					if sleep(0); writers.Load() > 1 || writers.Load() > 0 && readers.Load() > 0 {
						t.Error("a writer is not alone")
					}
					inside.Add(-1)
					unlock(&rw)

					if turn%10 == 0 {
						lockMutex(&mu)
						for next%goroutines != i {
							waitCond(changed)
						}
						next++
						broadcastCond(changed)
						unlockMutex(&mu)
					}
				}
			})
		}
		waitGroup(&wg)
	})
	if want := goroutines * turns / 10; next != want {
		t.Errorf("%d turns were taken, want %d", next, want)
	}
}

func TestAStoppedCondWaitDoesNotReleaseAnothersLock(t *testing.T) {
	var mu sync.Mutex
	c, scope := sync.NewCond(&mu), NewScope()
	go func() {
		yieldUntil(func() bool { return queueOf(c).count() == 1 })
		lockMutex(&mu)
		scope.Interrupt()
	}()
	scope.Run(func() {
		lockMutex(&mu)
		defer unlockMutex(&mu)
		waitCond(c)
	})
	if mu.TryLock() {
		t.Error("the lock is free")
	}
}
