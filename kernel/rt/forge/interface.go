package forge

import (
	"reflect"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

func (i *Interface) tab() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(i)) }

// MethodFunc returns the index'th method of a non-empty interface value as a
// func value, whose first argument is Data.
func (i Interface) MethodFunc(index int) unsafe.Pointer { return (*machine.Itab)(i.tab()).Func(index) }

// dynamic returns the type of the value in i, an interface of type t.
func (t *Type) dynamic(i Interface) *machine.Record {
	switch {
	case i.Tab == 0:
		return nil
	case t.IsEmptyInterface():
		return (*machine.Record)(i.tab())
	}
	return (*machine.Itab)(i.tab()).Type()
}

// tabFor returns the first word of an interface of type t that holds a typ, or
// 0 if typ does not implement t.
func (t *Type) tabFor(typ *machine.Record) uintptr {
	if t.IsEmptyInterface() {
		return uintptr(unsafe.Pointer(typ))
	}
	return uintptr(unsafe.Pointer(machine.ItabFor(t.record(), typ)))
}

// Box puts a copy of the value at p, of type from, in an interface of type t.
func (t *Type) Box(from *Type, p unsafe.Pointer) Interface {
	r := from.record()
	if r.IsDirect() {
		return t.holding(r, *(*unsafe.Pointer)(p))
	}
	data := machine.Allocate(r)
	machine.Move(r, data, p)
	return t.holding(r, data)
}

func (t *Type) holding(r *machine.Record, data unsafe.Pointer) Interface {
	tab := t.tabFor(r)
	if tab == 0 {
		// Only code from before a method was redefined can get here.
		panic(assertionError(nil, r, t))
	}
	return Interface{tab, data}
}

// Wrap puts a native value in an interface of type t.
func (t *Type) Wrap(value any) Interface {
	if value == nil {
		return Interface{}
	}
	return t.holding(machine.Unpack(value))
}

// Unwrap returns the value in i, an interface of type t.
func (t *Type) Unwrap(i Interface) any {
	return t.dynamic(i).Pack(i.Data)
}

// Assert stores i.(to) at dst, where i is an interface of type t. If the
// assertion fails it stores the zero value.
func (t *Type) Assert(i Interface, to *Type, dst unsafe.Pointer) bool {
	held := t.dynamic(i)
	if to.Kind == reflect.Interface {
		*(*Interface)(dst) = Interface{}
		if held == nil {
			return false
		}
		tab := to.tabFor(held)
		if tab != 0 {
			*(*Interface)(dst) = Interface{tab, i.Data}
		}
		return tab != 0
	}
	wanted := to.record()
	if held != wanted {
		clearMemory(wanted, dst)
		return false
	}
	unpack(held, i.Data, dst)
	return true
}

var zeros [128]uint64

func clearMemory(r *machine.Record, p unsafe.Pointer) {
	if r.Type().Size() <= unsafe.Sizeof(zeros) {
		machine.Move(r, p, unsafe.Pointer(&zeros))
	} else {
		machine.Move(r, p, machine.Allocate(r))
	}
}

func unpack(r *machine.Record, data, dst unsafe.Pointer) {
	if r.IsDirect() {
		*(*unsafe.Pointer)(dst) = data
	} else {
		machine.Move(r, dst, data)
	}
}

// AssertionError returns the error that Go raises when an interface of type t that
// holds value is asserted to another type, and that fails.
func (t *Type) AssertionError(value any, to *Type) error {
	held, _ := machine.Unpack(value)
	return assertionError(t.record(), held, to)
}

func assertionError(iface, held *machine.Record, to *Type) error {
	switch {
	case to.Kind != reflect.Interface:
		return machine.AssertionError(iface, held, to.record(), "")
	case held == nil:
		return machine.AssertionError(nil, nil, to.record(), "")
	}
	return machine.AssertionError(nil, held, to.record(), missingMethod(held.Type(), to.Real()))
}

// missingMethod names the first method of iface that typ lacks. Package reflect
// does not show unexported methods, so the first of those stands for them all.
func missingMethod(typ, iface reflect.Type) string {
	for wanted := range iface.Methods() {
		had, found := typ.MethodByName(wanted.Name)
		if !found || reflect.Zero(typ).Method(had.Index).Type() != wanted.Type {
			return wanted.Name
		}
	}
	return ""
}
