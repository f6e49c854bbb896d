package rt

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A Function is one function of a unit.
type Function struct {
	Symbol  string     // its name in the unit's source
	Slot    *Slot      // nil for a function literal
	Needs   []*Binding // the definitions that it was compiled against
	Origin  string     // the cell that holds its source
	Wrapper bool       // it only passes its call on, so recover looks through it

	value unsafe.Pointer
	unit  *Unit
	poll  *bool
	gone  atomic.Bool // its slot holds a newer function
	other *machine.Relay
}

// PollName is the variable that asks the function to call Enter or Poll.
func (f *Function) PollName() string { return "Poll" + f.Symbol }

// Declared is what the unit's source declares: the function, or a literal's factory.
func (f *Function) Declared() string {
	if f.Slot == nil {
		return "Make_" + f.Symbol
	}
	return f.Symbol
}

// Other returns what takes the calls that Enter passes on: the newer function in
// the slot, or else the instrumented version. For a literal that is a factory.
func (f *Function) Other(signature reflect.Type) reflect.Value {
	f.other = machine.NewRelay(nil, "")
	return forge.Retype(unsafe.Pointer(f.other), signature)
}

// Ordinary is Other for the instrumented version.
func (f *Function) Ordinary(signature reflect.Type) reflect.Value {
	return forge.Retype(f.value, signature)
}

// A Slot is a func value that calls the latest definition of a function.
type Slot struct {
	relay   *machine.Relay
	current *Function
	code    unsafe.Pointer
}

// NewSlot returns a slot that panics, saying why, until a function is installed.
func NewSlot(name string, why *Binding) *Slot {
	missing := func() { panic(&StaleError{why.Outdated()}) }
	return &Slot{relay: machine.NewRelay(forge.FuncPointer(missing), name)}
}

// Func returns the slot as a func value with the given signature.
func (s *Slot) Func(signature reflect.Type) reflect.Value {
	return forge.Retype(unsafe.Pointer(s.relay), signature)
}

// Code returns the slot's address for a method table.
func (s *Slot) Code() (code unsafe.Pointer, err error) {
	if s.code == nil {
		s.code, err = machine.NewEntry(s.relay)
	}
	return s.code, err
}

// Ready reports whether the slot holds a function that is not stale.
func (s *Slot) Ready() bool { return s.current != nil && s.current.staleness() == "" }

func (s *Slot) fill(f *Function) {
	s.relay.Redirect(f.value)
	if old := s.current; old != nil {
		// Functions of its own unit call it directly, so it must pass them on.
		old.unit.mu.Lock()
		old.other.Redirect(unsafe.Pointer(s.relay))
		old.gone.Store(true)
		old.unit.mu.Unlock()
		raisePolls()
	}
	s.current = f
}

// Named returns a helper that gives a function literal the name that tasks go by.
func Named(name string) func(fn unsafe.Pointer) unsafe.Pointer {
	label := any(name)
	return func(fn unsafe.Pointer) unsafe.Pointer { return unsafe.Pointer(machine.NewRelay(fn, label)) }
}

// A Binding stands for one meaning of a name. Code that was compiled against it
// refuses to start once the name means something else.
type Binding struct{ outdated atomic.Pointer[string] }

// Outdate says why the meaning no longer holds, or with "" that it holds again.
func (b *Binding) Outdate(why string) {
	b.outdated.Store(&why)
	if why != "" {
		raisePolls()
	}
}

// Outdated returns what Outdate was last given.
func (b *Binding) Outdated() string {
	if b == nil || b.outdated.Load() == nil {
		return ""
	}
	return *b.outdated.Load()
}

func (f *Function) staleness() string {
	for _, need := range f.Needs {
		if why := need.Outdated(); why != "" {
			return why
		}
	}
	return ""
}

// A StaleError is the panic of code that a later definition has left behind.
type StaleError struct{ Why string }

func (e *StaleError) Error() string { return e.Why }
