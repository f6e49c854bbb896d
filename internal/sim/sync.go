package sim

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/loopbook/loopbook/internal/trace"
)

// A waitGroup lets Adds and Dones be swapped, as long as an Add of its own
// happens before each Done, and nobody has begun to wait.
type waitGroup struct {
	object
	waiting   lane
	adding    lane // who makes the first Add decides whether that races with a Wait
	count     int
	adds      []addition // that no Done has answered
	awaited   bool
	overdrawn bool // a Done may have taken another's Add
	waiters   []*G
	done      stamp
	doneSteps []int
	uses      word
}

type addition struct {
	moment
	left int
}

// groupOf is given the real count, which the program changes if it overwrites the value.
func (r *Run) groupOf(wg *sync.WaitGroup, count func(*sync.WaitGroup) int) *waitGroup {
	w := recordOf(r, unsafe.Pointer(wg), trace.WaitGroup, func(o object) *waitGroup {
		first := count(wg)
		r.undo = append(r.undo, func() { wg.Add(first - count(wg)) })
		return &waitGroup{object: o, waiting: r.newLane(), adding: r.newLane()}
	})
	w.count = count(wg)
	return w
}

func (w *waitGroup) describe(r *Run) trace.Object {
	o := r.describe(&w.object)
	o.Unfinished = w.count
	return o
}

// answer finds the Add that a Done of g's belongs to.
func (w *waitGroup) answer(g *G) bool {
	for i := len(w.adds) - 1; i >= 0; i-- {
		if add := &w.adds[i]; g.clock.knows(add.moment) {
			if add.left--; add.left == 0 {
				w.adds = slices.Delete(w.adds, i, i+1)
			}
			return true
		}
	}
	return false
}

// Add is wg.Add. count reads a WaitGroup's counter.
func (g *G) Add(wg *sync.WaitGroup, delta int, count func(*sync.WaitGroup) int) {
	r := g.enter()
	defer r.leave()
	if delta < 0 {
		g.point(Done)
	} else {
		g.point(Count)
	}
	w, change := r.groupOf(wg, count), trace.Added
	if delta >= 0 {
		g.touch(w.lane, w.awaited)
		g.touch(w.waiting, false)
		g.touch(w.adding, w.count == 0)
		if delta > 0 {
			w.adds = append(w.adds, addition{g.moment(), delta})
		}
		if delta > 0 && w.count == 0 {
			g.misuse(&w.uses, r.names[w.address], AddsTo)
		}
	} else {
		answered := delta == -1 && !w.overdrawn && w.answer(g)
		g.touch(w.lane, !answered)
		if !answered {
			g.touch(w.waiting, true)
			w.overdrawn = true
		}
		if w.done, change = g.releaseInto(w.done), trace.Done; r.KeepSteps {
			w.doneSteps = append(w.doneSteps, r.steps)
		}
	}
	if w.count+delta < 0 {
		panic("sync: negative WaitGroup counter")
	}
	wg.Add(delta)
	w.count += delta
	g.recordChange(change, w.describe)
	if w.count == 0 {
		for _, waiter := range w.waiters {
			w.admit(waiter)
			g.wake(waiter)
		}
		w.waiters = nil
	}
}

func (w *waitGroup) admit(g *G) {
	g.acquire(w.done)
	for _, steps := range w.doneSteps {
		g.follow(steps)
	}
}

// Wait is wg.Wait.
func (g *G) Wait(wg *sync.WaitGroup, count func(*sync.WaitGroup) int) {
	r := g.enter()
	defer r.leave()
	g.point(Wait)
	w := r.groupOf(wg, count)
	w.awaited = true
	g.misuse(&w.uses, r.names[w.address], WaitsFor)
	if g.touch(w.waiting, true); w.count == 0 {
		w.admit(g)
		g.point(Resume)
		return
	}
	w.waiters = append(w.waiters, g)
	g.block(func() trace.Wait { return trace.Wait{Kind: trace.ForJoin, Object: w.describe(r)} })
}

type condition struct {
	object
	tickets []*ticket
}

// A ticket is a place in a condition's queue, taken before the lock is given up.
type ticket struct {
	g         *G
	signalled bool
	signal    stamp
	asleep    bool
}

func (r *Run) conditionOf(c *sync.Cond) *condition {
	return recordOf(r, unsafe.Pointer(c), trace.Condition, func(o object) *condition { return &condition{object: o} })
}

func (c *condition) describe(r *Run) trace.Object { return r.describe(&c.object) }

// WaitCond is cond.Wait, up to where it takes its lock again.
func (g *G) WaitCond(cond *sync.Cond, unlock func()) {
	t := &ticket{g: g}
	c := g.takeTicket(cond, t)
	unlock()
	r := g.enter()
	defer r.leave()
	if t.signalled {
		g.acquire(t.signal)
		g.point(Resume)
		return
	}
	t.asleep = true
	g.block(func() trace.Wait { return trace.Wait{Kind: trace.ForCondition, Object: c.describe(r)} })
}

func (g *G) takeTicket(cond *sync.Cond, t *ticket) *condition {
	r := g.enter()
	defer r.leave()
	g.point(Wait)
	c := r.conditionOf(cond)
	g.touch(c.lane, true)
	c.tickets = append(c.tickets, t)
	return c
}

// Signal is cond.Signal, or with all cond.Broadcast.
func (g *G) Signal(cond *sync.Cond, all bool) {
	r := g.enter()
	defer r.leave()
	g.point(Signal)
	cond.Signal() // panics if it is a copy
	c := r.conditionOf(cond)
	g.touch(c.lane, true)
	g.recordChange(trace.Notified, c.describe)
	for more := true; more && len(c.tickets) > 0; more = all {
		t := c.tickets[0]
		c.tickets, t.signalled = c.tickets[1:], true
		if t.asleep {
			t.g.acquire(g.release())
			g.wake(t.g)
		} else {
			t.signal = g.release()
		}
	}
}

type once struct {
	object
	runner  *G
	waiters []*G
	done    stamp
}

// Do is sync.Once's, given the flag inside that.
func (g *G) Do(done *atomic.Bool, f func()) {
	if o := g.beginOnce(done); o != nil {
		defer g.endOnce(o, done)
		f()
	}
}

func (g *G) beginOnce(done *atomic.Bool) *once {
	r := g.enter()
	defer r.leave()
	g.point(Once)
	o := recordOf(r, unsafe.Pointer(done), trace.Once, func(o object) *once { return &once{object: o} })
	first := !done.Load() && o.runner == nil
	switch g.touch(o.lane, first); {
	case first:
		o.runner = g
		return o
	case done.Load():
		g.acquire(o.done)
		g.point(Resume)
	default:
		o.waiters = append(o.waiters, g)
		g.block(func() trace.Wait {
			described := r.describe(&o.object)
			described.Holders = []trace.TaskRef{o.runner.ref()}
			return trace.Wait{Kind: trace.ForLock, Object: described}
		})
	}
	return nil
}

func (g *G) endOnce(o *once, done *atomic.Bool) {
	defer g.enter().leave()
	done.Store(true)
	o.done, o.runner = g.release(), nil
	for _, waiter := range o.waiters {
		waiter.acquire(o.done)
		g.wake(waiter)
	}
	o.waiters = nil
}

type pool struct {
	object
	items []any
	puts  []stamp
}

func (g *G) poolOf(p *sync.Pool) *pool {
	g.point(Atomic)
	found := recordOf(g.run, unsafe.Pointer(p), "pool", func(o object) *pool { return &pool{object: o} })
	g.touch(found.lane, true)
	g.changed = true
	return found
}

// Put is sync.Pool's. A pool is empty when a run begins.
func (g *G) Put(p *sync.Pool, item any) {
	defer g.enter().leave()
	if found := g.poolOf(p); item != nil {
		found.items, found.puts = append(found.items, item), append(found.puts, g.release())
	}
}

// Get is sync.Pool's, but for the call of New. A pool may always have dropped what it held.
func (g *G) Get(p *sync.Pool) (item any) {
	defer g.enter().leave()
	found := g.poolOf(p)
	if last := len(found.items) - 1; last >= 0 && g.choose(Choice{Kind: WhichItem}, 2) == 0 {
		g.acquire(found.puts[last])
		item, found.items, found.puts = found.items[last], found.items[:last], found.puts[:last]
	}
	return item
}
