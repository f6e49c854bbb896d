package machine

// The runtime and package json remember which methods a type has, in variables
// that the linker lets no other package name. This file finds them among the
// binary's own globals, by what they hold. No cell's variable is among those.

import (
	"encoding/json"
	"errors"
	"iter"
	"math/bits"
	"reflect"
	"runtime/debug"
	"sync"
	"unsafe"
)

// segments is filled in by segments.s. Globals that hold pointers are in data if
// they have an initial value, and in bss if not.
var segments struct{ types, data, bss segment }

type segment struct{ start, end uintptr }

func (s segment) holds(address uintptr) bool { return s.start <= address && address < s.end }

// words yields the address of each word.
func (s segment) words() iter.Seq[uintptr] {
	return func(yield func(uintptr) bool) {
		for at := s.start; at+wordSize <= s.end && yield(at); at += wordSize {
		}
	}
}

//go:nocheckptr
func pointerTo[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// word reads the i'th word from address, which others may be writing.
//
//go:norace
//go:nocheckptr
//go:noinline
func word(address, i uintptr) uintptr { return *(*uintptr)(unsafe.Add(nil, address+i*wordSize)) }

// peek is word for what may be no address at all. It then returns 0.
func peek(address, i uintptr) uintptr {
	readOnly := segment{segments.types.start, segments.data.start} // most of what globals point to, and never what we seek
	if address < 1<<16 || address>>48 != 0 || address%wordSize != 0 || readOnly.holds(address) {
		return 0
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return word(address, i)
}

// caches are the variables that go out of date when a type's methods change.
type caches struct {
	itabs      **itabTable
	assertions []assertionSite
	json       []*sync.Map
}

var findCaches = sync.OnceValues(func() (caches, error) {
	c := caches{findItabTable(), findAssertionSites(), findJSONCaches()}
	switch {
	case c.itabs == nil:
		return c, errors.New("the runtime's table of itabs was not found")
	case c.assertions == nil:
		return c, errors.New("the caches of type assertions were not found")
	case c.json == nil:
		return c, errors.New("the caches of package json were not found")
	}
	return c, nil
})

// A probe is a type that nothing else uses.
type probe struct{}

func (*probe) Error() string { return "" }

// An itabTable is the runtime's open hash table of every itab.
type itabTable struct {
	size, _ uintptr
	entries [1]*Itab // as many as size, a power of two
}

// findItabTable looks for a table that has a known itab where its hash puts it.
func findItabTable() **itabTable {
	known := ItabFor(RecordOf(reflect.TypeFor[error]()), RecordOf(reflect.TypeFor[*probe]()))
	for at := range segments.data.words() {
		table := word(at, 0)
		size := peek(table, 0)
		if size < 512 || size > 1<<24 || bits.OnesCount64(uint64(size)) != 1 || peek(table, 1) >= size {
			continue
		}
		for hash, step := uintptr(known.iface.hash^known.typ.hash), uintptr(1); step < size; hash, step = hash+step, step+1 {
			if entry := peek(table, 2+hash%size); entry == uintptr(unsafe.Pointer(known)) {
				return pointerTo[*itabTable](at)
			} else if entry == 0 {
				break
			}
		}
	}
	return nil
}

// An assertionSite is a compiled x.(I), or a type switch on interfaces. It begins
// with a pointer to its cache: a mask, then that many entries and one more.
type assertionSite struct {
	address    uintptr
	entryWords uintptr // an entry begins with a concrete type
}

// findAssertionSites looks for the two shapes of site, {cache, interface, canFail}
// and {cache, count, interfaces...}. It may also find what only resembles one.
func findAssertionSites() (sites []assertionSite) {
	isInterface := func(address uintptr) bool {
		return segments.types.holds(address) && address%wordSize == 0 && reflect.Kind(pointerTo[Record](address).kind) == reflect.Interface
	}
	for at := range (segment{segments.data.start, segments.data.end - 2*wordSize}).words() {
		switch second, third := word(at, 1), word(at, 2); {
		case third <= 1 && isInterface(second):
			sites = append(sites, assertionSite{at, 2})
		case 0 < second && second < 1<<10 && isInterface(third):
			sites = append(sites, assertionSite{at, 3})
		}
	}
	return sites
}

// syncMap mirrors a sync.Map that has been used.
type syncMap struct {
	_                 [3]uint32
	_                 unsafe.Pointer
	keyHash, valEqual uintptr
	_                 uintptr
}

// findJSONCaches looks for the sync.Maps that learn of a type when it is marshalled.
func findJSONCaches() (found []*sync.Map) {
	_, _ = json.Marshal(&probe{}) // it cannot fail
	var model sync.Map
	model.Store(0, 0)
	like := (*syncMap)(unsafe.Pointer(&model))
	const keyHash = unsafe.Offsetof(like.keyHash) / wordSize
	for at := range (segment{segments.bss.start, segments.bss.end - unsafe.Sizeof(*like) + wordSize}).words() {
		if word(at, keyHash) == like.keyHash && word(at, keyHash+1) == like.valEqual {
			if _, has := pointerTo[sync.Map](at).Load(reflect.TypeFor[probe]()); has {
				found = append(found, pointerTo[sync.Map](at))
			}
		}
	}
	return found
}
