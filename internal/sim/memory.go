package sim

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
)

// A Site is a place in the program that uses memory.
type Site struct {
	At   *host.Position // its address identifies the place
	What string         // the variable, as the program names it, or ""
	Verb Verb
	Type reflect.Type // of the value, if a picture can show it
	// Outer is the name of the package-level variable that the memory is, or is reached through.
	Outer string
}

// A Verb says what is done at a [Site] where "reads" or "writes" would mislead.
type Verb int

// The verbs.
const (
	Sends Verb = iota + 1
	Closes
	Locks
	AddsTo
	WaitsFor
	Calls // a method of a library's value
)

// memory finds data races: two accesses to one byte, of which one is a write and
// not both are atomic, and neither of which happens before the other.
type memory struct {
	words map[unsafe.Pointer]*word
	spans []*span
}

// A span holds the accesses to one large piece of memory.
type span struct {
	word
	start unsafe.Pointer
	size  uintptr
}

func overlap(a unsafe.Pointer, aSize uintptr, b unsafe.Pointer, bSize uintptr) bool {
	return uintptr(a) < uintptr(b)+bSize && uintptr(b) < uintptr(a)+aSize
}

const (
	wordSize  = 8
	allBytes  = 0xFF
	largeSize = 4 << 10 // from which an access is kept whole, and not word by word
)

// A word holds the accesses to eight bytes that a later one could still race with.
type word struct {
	accesses []access
	first    [2]access
	lane     lane // 0 until it needs one
	raced    bool
}

type access struct {
	site *Site
	moment
	bytes          uint8 // a bit for each
	writes, atomic bool
}

// Access comes before a plain read or write of size bytes.
func (g *G) Access(p unsafe.Pointer, size uintptr, writes bool, site *Site) {
	if p == nil || size == 0 {
		return
	}
	r := g.enter()
	defer r.leave()
	if site.Outer != "" && writes && !slices.Contains(r.result.Outer, site.Outer) {
		r.result.Outer = append(r.result.Outer, site.Outer)
	}
	if r.Trace != nil && site.At != nil {
		g.Pos = *site.At
	}
	g.advanced, g.changed = g.advanced || writes, g.changed || writes
	shared := g.stopBefore(site, writes) || g.unpreemptible > 0 && r.Strategy.Preempts(nil, site.At)
	g.access(p, size, access{site: site, writes: writes}, shared)
	r.recordAccess(g, p, writes, site)
}

func (g *G) stopBefore(site *Site, writes bool) (stopped bool) {
	stopped = g.unpreemptible == 0 && g.run.Strategy.Preempts(g, site.At)
	if g.Writes = writes; stopped {
		g.point(Access)
	} else {
		g.Tick++
	}
	return stopped
}

// WillWrite comes before a library's call that tells only afterwards what it has written.
func (g *G) WillWrite(site *Site) {
	r := g.enter()
	defer r.leave()
	if r.Trace != nil && site.At != nil {
		g.Pos = *site.At
	}
	g.stopBefore(site, true)
}

// Wrote follows such a call. It is too late to let others run first.
func (g *G) Wrote(p unsafe.Pointer, size uintptr, site *Site) {
	g.unpreemptible++
	defer func() { g.unpreemptible-- }()
	g.Access(p, size, true, site)
}

func (g *G) access(p unsafe.Pointer, size uintptr, a access, touches bool) {
	r := g.run
	if r.words == nil {
		r.words = map[unsafe.Pointer]*word{}
	}
	a.moment, a.bytes = g.moment(), allBytes
	for _, s := range r.spans {
		if r.result.Cost++; overlap(s.start, s.size, p, size) {
			g.compare(&s.word, a, true)
		}
	}
	if size >= largeSize {
		g.accessSpan(p, size, a)
		return
	}
	for done := uintptr(0); done < size; {
		at := unsafe.Add(p, done)
		offset := uintptr(at) % wordSize
		count := min(size-done, wordSize-offset)
		a.bytes, done = uint8((1<<count-1)<<offset), done+count
		start := unsafe.Add(at, -int(offset))
		w := r.words[start]
		if w == nil {
			w = new(word)
			w.accesses, r.words[start] = w.first[:0], w
		}
		r.charge(accessCost)
		g.check(w, a)
		if touches {
			if w.lane == 0 {
				w.lane = r.newLane()
			}
			g.touch(w.lane, a.writes)
		}
	}
}

func (g *G) accessSpan(p unsafe.Pointer, size uintptr, a access) {
	r := g.run
	r.charge(len(r.words) + int(size/256))
	for start, w := range r.words {
		if overlap(start, wordSize, p, size) {
			from, to := max(uintptr(p), uintptr(start))-uintptr(start), min(uintptr(p)+size-uintptr(start), wordSize)
			a.bytes = uint8(1<<to - 1<<from)
			g.compare(w, a, true)
		}
	}
	i := slices.IndexFunc(r.spans, func(s *span) bool { return s.start == p && s.size == size })
	if a.bytes = allBytes; i < 0 {
		i, r.spans = len(r.spans), append(r.spans, &span{start: p, size: size})
	}
	g.check(&r.spans[i].word, a)
}

// compare reports the races of an access with the earlier ones. A span has no lane by which to reorder them.
func (g *G) compare(w *word, a access, isSpan bool) {
	for _, old := range w.accesses {
		if old.bytes&a.bytes != 0 && (old.writes || a.writes) && (!old.atomic || !a.atomic) && old.g != a.g && !g.clock.knows(old.moment) {
			w.raced, g.run.result.Partial = true, g.run.result.Partial || isSpan
			g.run.raced(old, a)
		}
	}
}

// check compares an access with the earlier ones, and drops those that it stands for.
func (g *G) check(w *word, a access) {
	g.run.result.Cost += len(w.accesses) / 8
	g.compare(w, a, false)
	kept := w.accesses[:0]
	for _, old := range w.accesses {
		ordered := old.g == a.g || g.clock.knows(old.moment)
		if ordered && (a.writes || !old.writes) && (old.atomic || !a.atomic) {
			old.bytes &^= a.bytes
		}
		if old.bytes != 0 {
			kept = append(kept, old)
		}
	}
	w.accesses = append(kept, a)
}

// An atom is a variable of sync/atomic, or a library's value that is safe to share.
type atom struct {
	object
	written stamp
}

// A Use is what an atomic operation does with its variable.
type Use int

// The uses.
const (
	Load Use = 1 << iota
	Store
	Update = Load | Store
)

// Atomic comes before an atomic operation on the size bytes at p.
func (g *G) Atomic(p unsafe.Pointer, size uintptr, use Use, site *Site) {
	defer g.enter().leave()
	g.point(Atomic)
	g.useAtom(p, size, use, site)
}

// Swapped follows a compare-and-swap that has succeeded. Until then it was a Load.
func (g *G) Swapped(p unsafe.Pointer, size uintptr, site *Site) {
	defer g.enter().leave()
	g.useAtom(p, size, Store, site)
}

func (g *G) useAtom(p unsafe.Pointer, size uintptr, use Use, site *Site) {
	r := g.run
	a, writes := recordOf(r, p, "atom", func(o object) *atom { return &atom{object: o} }), use&Store != 0
	if g.touch(a.lane, writes); use&Load != 0 {
		g.learn(a.written.clock)
	}
	g.access(p, size, access{site: site, writes: writes, atomic: true}, site != nil && r.Strategy.Preempts(nil, site.At))
	if writes {
		g.advanced, g.changed, a.written = true, true, g.releaseInto(a.written)
	}
}

// misuse checks a rule of a channel or a WaitGroup that Go's race detector words as a
// race: a close must be ordered with each send, and a first Add with each Wait.
func (g *G) misuse(w *word, what string, verb Verb) {
	site := &Site{At: host.Goroutines.Line(), What: what, Verb: verb}
	g.check(w, access{site: site, moment: g.moment(), bytes: 1, writes: verb == Closes || verb == AddsTo, atomic: verb == AddsTo})
}
