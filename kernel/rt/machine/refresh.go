package machine

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

var refreshMu sync.Mutex

// Refresh brings up to date all that the runtime and package json have concluded
// from these types' earlier methods. Values need no change: they point at the same
// records and itabs as before.
func Refresh(changed ...*MethodSet) {
	if len(changed) == 0 {
		return
	}
	c, err := findCaches()
	if err != nil {
		panic(err)
	}
	refreshMu.Lock()
	defer refreshMu.Unlock()
	sets := map[uintptr]*MethodSet{}
	for _, set := range changed {
		sets[uintptr(unsafe.Pointer(set.Of))] = set
	}
	// The table may be growing, and its copy miss an entry that was just replaced.
	for replaced := true; replaced; {
		awaitItabLock()
		replaced = (*itabTable)(atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(c.itabs)))).refresh(sets)
	}
	for _, site := range c.assertions {
		site.forget(sets)
	}
	for _, cache := range c.json {
		cache.Clear()
	}
}

// awaitItabLock returns once every itab that was being made is in the table. It
// stops the world, which waits for whoever holds one of the runtime's locks.
func awaitItabLock() { runtime.ReadMemStats(new(runtime.MemStats)) }

// retired holds the itabs of types that have lost a method, by the refusal that
// stands in for each. Old values still call through them, and interface values are
// equal only if their itabs are, so each goes back if its methods do.
var retired = map[*Itab]*Itab{}

//go:norace
//go:nocheckptr
func (t *itabTable) refresh(sets map[uintptr]*MethodSet) (replaced bool) {
	entries := unsafe.Slice(&t.entries[0], t.size)
	for i, entry := range entries {
		if entry == nil || !isInArena(entry.typ) {
			continue
		}
		set := sets[uintptr(unsafe.Pointer(entry.typ))]
		if set == nil {
			continue
		}
		next := entry
		if code := set.codeFor(entry.iface.Type()); code != nil {
			if retired[entry] != nil {
				next = retired[entry]
			}
			for i := range slices.Backward(code) { // the first tells others that all are there
				atomic.StoreUintptr((*uintptr)(next.Func(i)), code[i])
			}
		} else if entry.code[0] != 0 {
			next = &Itab{iface: entry.iface, typ: entry.typ}
			retired[next] = entry
		}
		if next != entry {
			atomic.StorePointer((*unsafe.Pointer)(unsafe.Pointer(&entries[i])), unsafe.Pointer(next))
			replaced = true
		}
	}
	return replaced
}

func isInArena(r *Record) bool {
	return uintptr(unsafe.Pointer(r))-uintptr(unsafe.Pointer(&arena)) < unsafe.Sizeof(arena)
}

// emptyCache has a mask of 0 and one vacant entry.
var emptyCache [4]uintptr

// forget empties the site's cache if that knows one of the types.
func (s assertionSite) forget(sets map[uintptr]*MethodSet) {
	cache := word(s.address, 0)
	if (segment{segments.types.start, segments.bss.end}).holds(cache) {
		return // still the runtime's empty one: the others are on the heap
	}
	mask := peek(cache, 0)
	if mask == 0 || mask&(mask+1) != 0 || mask > 1<<20 {
		return
	}
	for i := range mask + 1 {
		if sets[peek(cache, 1+i*s.entryWords)] != nil {
			atomic.StorePointer(pointerTo[unsafe.Pointer](s.address), unsafe.Pointer(&emptyCache))
			return
		}
	}
}
