package rt

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Goroutines wait for the values of package sync here, and not in the values
// themselves: a waiter cannot leave the runtime's queue, so one that was stopped
// would stay in the learner's memory and spoil the next cell.
var queues [61]queueGroup

// A queueGroup holds the queues of the addresses that hash to it.
type queueGroup struct {
	length    atomic.Int32 // of them all, so that most releases need no lock
	mu        sync.Mutex
	byAddress map[unsafe.Pointer][]*waiter
	holds     map[unsafe.Pointer][]hold
}

// A queue is the goroutines that wait for one value, the longest waiting first.
type queue struct {
	*queueGroup
	address unsafe.Pointer
}

func queueOf[T any](value *T) queue {
	address := unsafe.Pointer(value)
	return queue{&queues[uintptr(address)%uintptr(len(queues))], address}
}

type waiter struct {
	try      func() bool // takes what it waits for, if that is free; nil if only a signal will do
	reads    bool        // it wants a read lock
	admitted chan struct{}
	scope    *Scope
	inBubble bool // so only a goroutine of its bubble may admit it
}

func (q queue) isEmpty() bool {
	if q.length.Load() == 0 {
		return true
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.byAddress[q.address]) == 0
}

// edit gives change the waiters, and keeps those that it returns.
func (q queue) edit(change func([]*waiter) []*waiter) {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := q.byAddress[q.address]
	after := change(before)
	q.length.Add(int32(len(after) - len(before)))
	if len(after) == 0 {
		delete(q.byAddress, q.address)
		return
	}
	if q.byAddress == nil {
		q.byAddress = map[unsafe.Pointer][]*waiter{}
	}
	q.byAddress[q.address] = after
}

func (q queue) join(w *waiter) {
	t := currentThread()
	w.admitted, w.scope, w.inBubble = make(chan struct{}), t.scope, t.inBubble
	q.edit(func(waiters []*waiter) []*waiter { return append(waiters, w) })
	q.admit() // it may have been released before w was there to hear
}

// await blocks until w is admitted or t is stopped. Either way w has left the queue.
func (q queue) await(t *thread, w *waiter) (admitted bool) {
	defer wakings.Add(1)
	select {
	case <-w.admitted:
		return true
	case <-t.stopped():
	}
	q.edit(func(waiters []*waiter) []*waiter {
		i := slices.Index(waiters, w)
		if admitted = i < 0; admitted {
			return waiters
		}
		return slices.Delete(waiters, i, i+1)
	})
	q.admit() // readers may have stood behind it
	return admitted
}

// admit lets waiters go on, in order, for as long as they can have what they want.
func (q queue) admit() {
	q.admitWhile(func(w *waiter) bool { return w.try != nil && w.try() })
}

func (q queue) admitWhile(may func(*waiter) bool) {
	if q.length.Load() == 0 {
		return
	}
	q.edit(func(waiters []*waiter) []*waiter {
		for len(waiters) > 0 && may(waiters[0]) {
			close(waiters[0].admitted)
			waiters = waiters[1:]
		}
		return waiters
	})
}

// admitReaders lets readers pass the writers ahead of them, as Go does when a writer unlocks.
func (q queue) admitReaders() {
	if q.length.Load() == 0 {
		return
	}
	q.edit(func(waiters []*waiter) []*waiter {
		return slices.DeleteFunc(waiters, func(w *waiter) bool {
			admitted := w.reads && w.try()
			if admitted {
				close(w.admitted)
			}
			return admitted
		})
	})
}

// admitEverywhere makes up for releases that we did not see, such as one through reflect.
func admitEverywhere() {
	for i := range queues {
		group := &queues[i]
		group.mu.Lock()
		addresses := slices.Collect(maps.Keys(group.byAddress))
		group.mu.Unlock()
		for _, address := range addresses {
			queue{group, address}.admitWhile(func(w *waiter) bool { return !w.inBubble && w.try != nil && w.try() })
		}
	}
}
