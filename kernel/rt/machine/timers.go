package machine

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// A Timer is one that the runtime is going to fire, whoever set it: a call of
// time.AfterFunc, or a timer's or ticker's channel on which a goroutine waits.
type Timer struct {
	In time.Duration
	// Owner names the function that it will call, or else the one whose go
	// statement started the first of the Waiters. It is "" if that is not known.
	Owner   string
	Waiters []uint64 // by Goroutine.ID
}

// Timers lists the pending timers of the whole process. It takes no lock, so it
// can miss one that is being set or fired. If it cannot look, ok is false.
func Timers() (pending []Timer, ok bool) {
	heaps := timerHeaps()
	for _, heap := range heaps {
		pending = heap.appendPending(pending)
	}
	return pending, heaps != nil
}

// HasReceiver reports whether a goroutine is waiting to receive from c.
func HasReceiver[T any](c chan<- T) bool {
	return (*(**channel)(unsafe.Pointer(&c))).receivers(1) != nil
}

// These mirror the beginnings of the runtime's timers, timer, hchan and sudog.
type (
	timerHeap struct {
		_       uintptr
		entries *timerEntry
		length  int
	}
	timerEntry struct {
		timer *runtimeTimer
		_     int64
	}
	runtimeTimer struct {
		lock         uintptr
		_, state     uint8
		_, _         bool
		_, _         uint32
		when, period int64
		fire         unsafe.Pointer
		argument     any
		sequence     uintptr
		heap         *timerHeap
	}
	channel struct {
		_             [8]uintptr
		firstReceiver *channelWaiter
		_             [3]uintptr
		bubble        uintptr
	}
	channelWaiter struct {
		goroutine *runtimeGoroutine
		next      *channelWaiter
	}
)

const timerIsZombie = 4

//go:linkname nanotime runtime.nanotime
func nanotime() int64

// A heap's array only ever grows, so a length that is read first fits it.
//
//go:norace
//go:nocheckptr
func (h *timerHeap) appendPending(pending []Timer) []Timer {
	now, length := nanotime(), h.count()
	for _, entry := range unsafe.Slice(h.entries, length) {
		t := entry.timer
		if t == nil || t.when == 0 || t.state&timerIsZombie != 0 {
			continue
		}
		found := Timer{In: time.Duration(t.when - now)}
		switch argument := t.argument.(type) {
		case func():
			if argument != nil {
				found.Owner = functionAt(**(**uintptr)(unsafe.Pointer(&argument)))
			}
		case chan time.Time:
			for i, g := range (*(**channel)(unsafe.Pointer(&argument))).receivers(1000) {
				if found.Waiters = append(found.Waiters, g.id); i == 0 {
					found.Owner = functionAt(g.goStatement - 1)
				}
			}
		default:
			continue // the runtime's own, or that of a goroutine whose state says so
		}
		pending = append(pending, found)
	}
	return pending
}

//go:norace
//go:noinline
func (h *timerHeap) count() int { return h.length }

//go:norace
func (c *channel) receivers(most int) (found []*runtimeGoroutine) {
	for w := c.firstReceiver; w != nil && most > 0; w, most = w.next, most-1 {
		if g := w.goroutine; g != nil {
			found = append(found, g)
		}
	}
	return found
}

func functionAt(pc uintptr) string { return runtime.FuncForPC(pc).Name() }

var knownHeaps struct {
	sync.Mutex
	all []*timerHeap
}

// timerHeaps returns the heap of every processor, or nil. The runtime never frees one.
func timerHeaps() []*timerHeap {
	knownHeaps.Lock()
	defer knownHeaps.Unlock()
	if processors := runtime.GOMAXPROCS(0); len(knownHeaps.all) < processors {
		knownHeaps.all = findTimerHeaps(processors)
	}
	return knownHeaps.all
}

// The runtime exports no list of its processors, but a timer points to the heap of
// the one that set it. So enough goroutines to occupy them all set timers.
func findTimerHeaps(processors int) []*timerHeap {
	var mu sync.Mutex
	found := map[*timerHeap]bool{}
	record := func(heap *timerHeap) (complete bool) {
		mu.Lock()
		defer mu.Unlock()
		found[heap] = true
		return len(found) >= processors
	}
	var probes sync.WaitGroup
	began := time.Now()
	for range processors {
		probes.Go(func() {
			for !record(currentTimerHeap()) && time.Since(began) < 200*time.Millisecond {
				runtime.Gosched()
			}
		})
	}
	if probes.Wait(); len(found) < processors {
		return nil
	}
	return slices.Collect(maps.Keys(found))
}

//go:norace
func currentTimerHeap() *timerHeap {
	probe := time.AfterFunc(time.Hour, func() {})
	defer probe.Stop()
	return (*struct {
		time.Timer
		state runtimeTimer
	})(unsafe.Pointer(probe)).state.heap
}

func timersMatch() bool {
	const delay = 1234 * time.Hour
	callback, ticker := time.AfterFunc(delay, runtime.Gosched), time.NewTicker(delay)
	defer callback.Stop()
	defer ticker.Stop()
	over, waiter := make(chan struct{}), make(chan uint64)
	defer close(over)
	go func() {
		waiter <- GoroutineID()
		select {
		case <-ticker.C:
		case <-over:
		}
	}()
	id := <-waiter
	return eventually(func() bool {
		pending, _ := Timers()
		pending = slices.DeleteFunc(pending, func(t Timer) bool { return t.In.Round(time.Hour) != delay })
		return slices.ContainsFunc(pending, func(t Timer) bool { return t.Owner == "runtime.Gosched" }) &&
			slices.ContainsFunc(pending, func(t Timer) bool {
				return strings.HasSuffix(t.Owner, ".timersMatch") && slices.Equal(t.Waiters, []uint64{id})
			})
	})
}

// eventually gives other goroutines the time to make holds true.
func eventually(holds func() bool) bool {
	for pause := time.Millisecond; !holds(); pause *= 2 {
		if pause > 10*time.Second {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
