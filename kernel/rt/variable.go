package rt

import (
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"
)

// A Variable is the memory of a package-level variable. Declaring it again can move
// it, so that goroutines which are still using the old memory are left with that.
type Variable struct {
	// Home is what a function reads on entry: the address, and if that is of an array,
	// its length. The address is nil while goroutines differ, and then Find is asked.
	Home   Header
	layout reflect.Type
	places atomic.Pointer[[]place] // oldest first
}

// A place is memory that a variable has had, with the scopes whose goroutines keep it.
type place struct {
	address unsafe.Pointer
	keepers []*Scope
}

// NewVariable returns a variable that holds a zero value.
func NewVariable(layout reflect.Type) *Variable {
	v := &Variable{layout: layout}
	if layout.Kind() == reflect.Array {
		v.Home.Len, v.Home.Cap = layout.Len(), layout.Len()
	}
	v.setPlaces([]place{{address: v.Allocate()}})
	return v
}

// Allocate returns memory that the variable could move to.
func (v *Variable) Allocate() unsafe.Pointer { return reflect.New(v.layout).UnsafePointer() }

// Address returns the latest memory.
func (v *Variable) Address() unsafe.Pointer {
	places := *v.places.Load()
	return places[len(places)-1].address
}

// Clear gives the latest memory a zero value.
func (v *Variable) Clear() { reflect.NewAt(v.layout, v.Address()).Elem().SetZero() }

// Save returns what gives the latest memory its present value again.
func (v *Variable) Save() (restore func()) {
	memory, saved := reflect.NewAt(v.layout, v.Address()).Elem(), reflect.New(v.layout).Elem()
	saved.Set(memory)
	return func() { memory.Set(saved) }
}

// Find returns the calling goroutine's memory. A goroutine that a library started,
// such as an HTTP handler's, serves whoever calls now, and so gets the latest.
func (v *Variable) Find() unsafe.Pointer {
	places, scope := *v.places.Load(), spawningScope()
	for _, p := range places {
		if slices.Contains(p.keepers, scope) {
			return p.address
		}
	}
	return places[len(places)-1].address
}

// Move makes address the latest memory, and leaves the last to the keepers' goroutines.
func (v *Variable) Move(address unsafe.Pointer, keepers []*Scope) {
	places := slices.Clone(*v.places.Load())
	places[len(places)-1].keepers = keepers
	places = slices.DeleteFunc(places, func(p place) bool { return !slices.ContainsFunc(p.keepers, (*Scope).HasGoroutines) })
	v.setPlaces(append(places, place{address: address}))
}

// yaegi reads Home without synchronisation. Whoever sees it late gets the old
// address, and only a goroutine that is to keep that one can.
//
//go:norace
func (v *Variable) setPlaces(places []place) {
	v.places.Store(&places)
	if len(places) == 1 {
		v.Home.Data = places[0].address
	} else {
		v.Home.Data = nil
	}
}
