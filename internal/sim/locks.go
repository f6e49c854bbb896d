package sim

// The program's own values are kept in step with the records here, so that a copy
// of one behaves as in Go. The end of a run puts them back as they were.

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

// A mutex is a sync.Mutex or a sync.RWMutex. It is handed to its waiters in order,
// so it does not matter whether one of them comes just before an Unlock or just
// after. Only a TryLock can tell, by the lane that it shares with Unlock.
type mutex struct {
	object
	freeing lane
	real    realLock
	shared  *sync.RWMutex // the same, if it has read locks

	locked        bool
	holder        *G // nil if it was locked before the run saw it
	readers       []*G
	writers       []*G // who wait
	waitingToRead []*G
	unlocked      stamp
	readUnlocked  stamp
	readSteps     []int
}

type realLock interface {
	TryLock() bool
	Unlock()
}

func (r *Run) mutexOf(l sync.Locker) *mutex {
	var address unsafe.Pointer
	shared, _ := l.(*sync.RWMutex)
	if address = unsafe.Pointer(shared); shared == nil {
		address = unsafe.Pointer(l.(*sync.Mutex))
	}
	m := recordOf(r, address, trace.Lock, func(o object) *mutex {
		m := &mutex{object: o, freeing: r.newLane(), real: l.(realLock), shared: shared}
		if m.locked = !m.real.TryLock(); !m.locked {
			m.real.Unlock()
			r.undo = append(r.undo, m.free)
		}
		return m
	})
	if m.locked && m.real.TryLock() { // the program has overwritten it with a new one
		m.real.Unlock()
		m.locked, m.holder = false, nil
	}
	return m
}

func (m *mutex) free() {
	if m.locked {
		m.real.TryLock()
		m.real.Unlock()
	}
}

func (m *mutex) describe(r *Run) trace.Object {
	o := r.describe(&m.object)
	o.Level = len(m.readers)
	for _, g := range append([]*G{m.holder}, m.readers...) {
		if g != nil {
			o.Holders = append(o.Holders, g.ref())
		}
	}
	return o
}

func (m *mutex) wait(r *Run, kind trace.WaitKind) func() trace.Wait {
	return func() trace.Wait { return trace.Wait{Kind: kind, Object: m.describe(r)} }
}

func (m *mutex) isFree() bool { return !m.locked && len(m.readers) == 0 }

func (m *mutex) admitsReaders() bool { return !m.locked && len(m.writers) == 0 }

func (m *mutex) give(g *G) {
	m.real.TryLock()
	m.locked, m.holder = true, g
	g.locks++
	g.acquire(m.unlocked)
	g.acquire(m.readUnlocked)
	for _, steps := range m.readSteps {
		g.follow(steps)
	}
	m.readSteps = nil
	g.recordChange(trace.Acquired, m.describe)
}

func (m *mutex) share(g *G) {
	m.readers = append(m.readers, g)
	g.locks++
	g.acquire(m.unlocked)
	g.recordChange(trace.Shared, m.describe)
}

// handOn gives a free lock to the writer that has waited for longest.
func (m *mutex) handOn(g *G) {
	if m.isFree() && len(m.writers) > 0 {
		next := m.writers[0]
		m.writers = m.writers[1:]
		m.give(next)
		g.wake(next)
	}
}

// Lock locks a *sync.Mutex or a *sync.RWMutex.
func (g *G) Lock(l sync.Locker) {
	r := g.enter()
	defer r.leave()
	g.point(Lock)
	m := r.mutexOf(l)
	// A copy of a lock that is in use is a race, as it is to Go's detector.
	g.access(m.address, 1, access{site: &Site{At: host.Goroutines.Line(), What: r.names[m.address], Verb: Locks}, writes: true, atomic: true}, false)
	if g.touch(m.lane, true); m.isFree() {
		m.give(g)
		g.point(Resume)
		return
	}
	m.writers = append(m.writers, g)
	g.block(m.wait(r, trace.ForLock))
}

// TryLock is TryLock, or with reads TryRLock.
func (g *G) TryLock(l sync.Locker, reads bool) bool {
	r := g.enter()
	defer r.leave()
	g.point(Lock)
	m := r.mutexOf(l)
	g.touch(m.lane, true)
	g.touch(m.freeing, true)
	switch {
	case reads && m.admitsReaders():
		m.share(g)
	case !reads && m.isFree():
		m.give(g)
	default:
		return false
	}
	return true
}

// Unlock unlocks a *sync.Mutex or a *sync.RWMutex.
func (g *G) Unlock(l sync.Locker) {
	if fault := g.unlock(l); fault != "" {
		g.fatal(fault)
	}
}

func (g *G) fatal(fault string) { g.Crash(&Crash{Message: "fatal error: " + fault, IsRuntime: true}) }

func (g *G) unlock(l sync.Locker) (fault string) {
	r := g.enter()
	defer r.leave()
	g.point(Unlock)
	m := r.mutexOf(l)
	if g.touch(m.freeing, m.holder != g); m.holder != g || m.shared != nil {
		g.touch(m.lane, true)
	}
	switch {
	case !m.locked && m.shared != nil:
		return "sync: Unlock of unlocked RWMutex"
	case !m.locked:
		return "sync: unlock of unlocked mutex"
	}
	m.free()
	g.locks--
	m.locked, m.holder, m.unlocked = false, nil, g.releaseInto(m.unlocked)
	g.recordChange(trace.Released, m.describe)
	for _, reader := range m.waitingToRead {
		m.share(reader)
		g.wake(reader)
	}
	m.waitingToRead = nil
	m.handOn(g)
	return ""
}

// RLock waits while a writer holds the lock or waits for it.
func (g *G) RLock(l *sync.RWMutex) {
	r := g.enter()
	defer r.leave()
	g.point(Lock)
	m := r.mutexOf(l)
	if g.touch(m.lane, false); m.admitsReaders() {
		m.share(g)
		return
	}
	m.waitingToRead = append(m.waitingToRead, g)
	g.block(m.wait(r, trace.ForReadLock))
}

// RUnlock undoes one RLock, which need not be g's own.
func (g *G) RUnlock(l *sync.RWMutex) {
	if !g.readUnlock(l) {
		g.fatal("sync: RUnlock of unlocked RWMutex")
	}
}

func (g *G) readUnlock(l *sync.RWMutex) (wasLocked bool) {
	r := g.enter()
	defer r.leave()
	g.point(Unlock)
	m := r.mutexOf(l)
	i := slices.Index(m.readers, g)
	if g.touch(m.lane, i < 0); len(m.readers) == 0 {
		return false
	}
	g.locks--
	m.readers = slices.Delete(m.readers, max(i, 0), max(i, 0)+1)
	if m.readUnlocked = g.releaseInto(m.readUnlocked); r.KeepSteps {
		m.readSteps = append(m.readSteps, r.steps)
	}
	g.recordChange(trace.Released, m.describe)
	m.handOn(g)
	return true
}
