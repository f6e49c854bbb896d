package rt

// Each operation of package sync that waits, or that ends a wait, is one function
// here. The state stays in the learner's value, and the waiters stand in a queue.

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// acquire returns with the lock held, or ends a stopped goroutine without it.
func acquire[L any](l *L, reads bool, try func(*L) bool, release func(*L)) {
	t, q := currentThread(), queueOf(l)
	held := false
	// Most waits are shorter than a trip through the queue, and yielding lets that drain.
	// To a bubble, a wait in the queue would look like one that lets its time move on.
	for attempts := 4; !held && (attempts > 0 || t.inBubble); attempts-- {
		if held = q.isEmpty() && try(l); !held {
			t.exitIfStopped()
			runtime.Gosched()
		}
	}
	if !held {
		w := &waiter{try: func() bool { return try(l) }, reads: reads}
		q.join(w)
		held = q.await(t, w)
	}
	if held && !t.mustExit() {
		kind := writing
		if reads {
			kind = reading
		}
		q.noteHold(hold{t.scope, 1, kind}, !reads)
		return
	}
	if held {
		release(l) // it may be free only because Stop ran its holder's deferred calls
		q.admit()
	}
	t.exit()
}

// skipsUnlock reports whether the caller was stopped at a point where it did not
// hold the lock that it is to release. Go would end the process for that.
func skipsUnlock[L any](l *L, isFree func(*L) bool) bool {
	t := currentThread()
	return t.scope.isStopped() && (t.givenUp.CompareAndSwap((*byte)(unsafe.Pointer(l)), nil) || isFree(l))
}

func isFree[L interface {
	sync.Locker
	TryLock() bool
}](l L) bool {
	free := l.TryLock()
	if free {
		l.Unlock()
	}
	return free
}

func lockMutex(m *sync.Mutex) { acquire(m, false, (*sync.Mutex).TryLock, (*sync.Mutex).Unlock) }

func unlockMutex(m *sync.Mutex) {
	if !skipsUnlock(m, isFree) {
		queueOf(m).noteRelease(1)
		m.Unlock()
	}
	queueOf(m).admit()
}

func lockRWMutex(m *sync.RWMutex) { acquire(m, false, (*sync.RWMutex).TryLock, (*sync.RWMutex).Unlock) }

func tryLockRWMutex(m *sync.RWMutex) bool {
	defer queueOf(m).admit() // even a try that fails shuts others out for a moment
	return m.TryLock()
}

func unlockRWMutex(m *sync.RWMutex) {
	if !skipsUnlock(m, isFree) {
		queueOf(m).noteRelease(1)
		m.Unlock()
	}
	queueOf(m).admitReaders()
	queueOf(m).admit()
}

func readLock(m *sync.RWMutex) { acquire(m, true, (*sync.RWMutex).TryRLock, (*sync.RWMutex).RUnlock) }

// tryReadLock fails while a writer waits, as in Go.
func tryReadLock(m *sync.RWMutex) bool { return queueOf(m).isEmpty() && m.TryRLock() }

func readUnlock(m *sync.RWMutex) {
	if !skipsUnlock(m, isFree) {
		queueOf(m).noteRelease(1)
		m.RUnlock()
	}
	queueOf(m).admit()
}

// callLocker calls Lock or Unlock as a cell would.
func callLocker(l sync.Locker, name string, method func(sync.Locker)) {
	if replacement, found := ReplacedMethods(name)[reflect.TypeOf(l)]; found {
		call := forge.FuncPointer(replacement)
		(*(*func(unsafe.Pointer))(unsafe.Pointer(&call)))(reflect.ValueOf(l).UnsafePointer())
	} else {
		method(l)
	}
}

func waitCond(c *sync.Cond) {
	t, q, w := currentThread(), queueOf(c), new(waiter)
	q.join(w)
	callLocker(c.L, "Unlock", sync.Locker.Unlock)
	retaken := false
	defer func() {
		if lock := reflect.ValueOf(c.L); !retaken && lock.Kind() == reflect.Pointer {
			t.givenUp.Store((*byte)(lock.UnsafePointer()))
		}
	}()
	signalled := q.await(t, w)
	if signalled && t.mustExit() {
		signalCond(c) // it was meant for a waiter that goes on
	}
	if !signalled || t.mustExit() {
		t.exit()
	}
	callLocker(c.L, "Lock", sync.Locker.Lock)
	retaken = true
}

func signalCond(c *sync.Cond) {
	c.Signal() // panics if c is a copy
	asked := 0
	queueOf(c).admitWhile(func(*waiter) bool {
		asked++
		return asked == 1
	})
}

func broadcastCond(c *sync.Cond) {
	c.Broadcast()
	queueOf(c).admitWhile(func(*waiter) bool { return true })
}

func addToGroup(wg *sync.WaitGroup, delta int) {
	if delta < 0 && currentThread().scope.isStopped() && machine.Counter(wg) < -delta {
		return // a deferred Done too many is not what ended the cell
	}
	if delta > 0 {
		queueOf(wg).noteHold(hold{currentThread().scope, delta, counting}, machine.Counter(wg) == 0)
	} else {
		queueOf(wg).noteRelease(-delta)
	}
	wg.Add(delta)
	queueOf(wg).admit()
}

func leaveGroup(wg *sync.WaitGroup) { addToGroup(wg, -1) }

func waitGroup(wg *sync.WaitGroup) {
	t, q := currentThread(), queueOf(wg)
	w := &waiter{try: func() bool { return machine.Counter(wg) <= 0 }}
	if !w.try() {
		if q.join(w); !q.await(t, w) {
			t.exit()
		}
	}
	if machine.Counter(wg) == 0 {
		wg.Wait() // at once; it tells the race detector of the order
	}
	t.exitIfStopped()
}

func goInGroup(wg *sync.WaitGroup, f func()) {
	addToGroup(wg, 1)
	spawn(func() {
		defer leaveGroup(wg) // after a panic has been printed
		survive("a goroutine", f)
	})
}

// doOnce does not count a call that Stop cut short, so the next one starts afresh.
func doOnce(o *sync.Once, f func()) {
	once := machine.OpenOnce(o)
	if g := currentThread().scheduled(); g != nil {
		g.Do(&once.Done, f)
		return
	}
	if once.Done.Load() {
		return
	}
	lockMutex(&once.Running)
	defer unlockMutex(&once.Running)
	if once.Done.Load() {
		return
	}
	returned := false
	defer func() { once.Done.Store(returned || !currentThread().scope.isStopped()) }()
	f()
	returned = true
}

// onceFunc is sync.OnceFunc, which would turn a Stop into a panic.
func onceFunc(f func()) func() {
	var once sync.Once
	var fault any
	return func() {
		doOnce(&once, func() {
			defer func() {
				if fault = recover(); fault != nil {
					fault = translate(fault)
					Panic(fault) // from here, so that the first traceback goes into f
				}
			}()
			f()
		})
		if fault != nil {
			Panic(fault)
		}
	}
}
