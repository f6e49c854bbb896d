// Package probe is what instrumented code calls: it hands a cell's uses of memory,
// its channel operations and its calls into the library to package sim.
//
// Each helper does what the ordinary one does if its caller is no goroutine of a
// run, since a func value can outlive the run that made it.
package probe

import (
	"reflect"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// A Site is a place that uses memory. In a library's source it has no line, and goes by its caller's.
type Site = sim.Site

func here(verb sim.Verb) *Site { return &Site{At: host.Goroutines.Line(), Verb: verb} }

func access(site *Site, p unsafe.Pointer, size uintptr, writes bool) {
	if g := sim.Current(); g != nil && size > 0 {
		if site.At == nil {
			site = here(0)
		}
		g.Access(p, size, writes, site)
	}
}

// Access returns a probe of the value at an address. A map is one value, of one byte.
func Access(site *Site, size uintptr, writes bool) func(unsafe.Pointer) {
	return func(p unsafe.Pointer) { access(site, p, size, writes) }
}

// Elements returns a probe of all of a slice's elements.
func Elements(site *Site, size uintptr, writes bool) func(rt.Header) {
	return func(s rt.Header) { access(site, s.Data, uintptr(s.Len)*size, writes) }
}

// Append returns a probe of what appending more elements does to a slice's own.
func Append(site *Site, size uintptr) func(s rt.Header, more int) {
	return func(s rt.Header, more int) {
		if s.Len+more > s.Cap {
			access(site, s.Data, uintptr(s.Len)*size, false)
		} else if more > 0 {
			access(site, unsafe.Add(s.Data, uintptr(s.Len)*size), uintptr(more)*size, true)
		}
	}
}

// Prefix returns a probe of one side of a copy, given the length of the other.
func Prefix(site *Site, size uintptr, writes bool) func(s rt.Header, most int) {
	return func(s rt.Header, most int) { access(site, s.Data, uintptr(min(s.Len, most))*size, writes) }
}

// A Part is a channel or a value of package sync, at an offset from an address.
type Part struct {
	Offset uintptr
	Name   string
}

// Name returns a probe that says what the program calls the parts of a value.
func Name(parts ...Part) func(unsafe.Pointer) {
	return func(p unsafe.Pointer) {
		if g := sim.Current(); g != nil && p != nil {
			for _, part := range parts {
				g.NameObject(unsafe.Add(p, part.Offset), part.Name)
			}
		}
	}
}

// Key returns a probe of a key that is about to enter a map, and may hold pointers.
func Key(key reflect.Type) func(unsafe.Pointer) {
	return func(p unsafe.Pointer) {
		if g := sim.Current(); g != nil {
			g.NoteKey(reflect.NewAt(key, p).Elem())
		}
	}
}

// SortsKeys comes before maps.Keys or maps.Values, if their result is only to be sorted.
func SortsKeys() {
	if g := sim.Current(); g != nil {
		g.SortsKeys()
	}
}

// A MapRange is a range over a map, in the order that the run has chosen.
type MapRange struct {
	site  *Site
	m     reflect.Value
	keys  []reflect.Value
	lost  []reflect.Value // the values of the keys that no lookup finds, such as NaN
	size  int
	begun bool

	orderMatters bool
}

// RangeMap returns the helper that begins a range over a map.
func RangeMap(site *Site, real reflect.Type, orderMatters bool) func(m unsafe.Pointer) *MapRange {
	return func(m unsafe.Pointer) *MapRange {
		return &MapRange{site: site, m: forge.Retype(m, real), orderMatters: orderMatters}
	}
}

func (r *MapRange) begin(g *sim.G) {
	r.begun, r.size = true, r.m.Len()
	for key, value := range r.m.Seq2() {
		if r.keys = append(r.keys, key); !r.m.MapIndex(key).IsValid() {
			r.lost = append(r.lost, value)
		}
	}
	if g != nil {
		g.Order(r.keys, r.orderMatters)
	}
}

// Next stores the next entry, if there is one.
func (r *MapRange) Next(key, value unsafe.Pointer) bool {
	access(r.site, r.m.UnsafePointer(), 1, false)
	if g := sim.Current(); !r.begun {
		r.begin(g)
	} else if g != nil && r.m.Len() > r.size {
		g.LeaveOpen() // Go may or may not come to a new entry
	}
	for r.size = r.m.Len(); len(r.keys) > 0; {
		next := r.keys[0]
		found := r.m.MapIndex(next)
		if r.keys = r.keys[1:]; len(r.lost) > 0 && r.size > 0 && !next.Equal(next) {
			found, r.lost = r.lost[0], r.lost[1:]
		}
		if found.IsValid() {
			reflect.NewAt(next.Type(), key).Elem().Set(next)
			reflect.NewAt(found.Type(), value).Elem().Set(found)
			return true
		}
	}
	return false
}
