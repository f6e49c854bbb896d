// Package forge gives a notebook's types an existence at run time.
//
// Each type has two reflect types with the same memory layout:
//
//   - Real is the type as the compiler would have made it, with its name,
//     unexported fields and methods. Values carry it inside interfaces, so fmt,
//     json, errors and the rest treat a cell's types like any other.
//   - Layout is what yaegi sees: no names, methods, interfaces or unexported
//     fields, since it gets those wrong. A value passes from one view to the
//     other without being copied, and so does a func.
//
// Package reflect cannot make named or recursive types, so package machine writes
// their records. A type has one record for ever, whatever methods it is given.
package forge

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A Type describes one type. Its maker fills it in, makes only one for each
// distinct type, and afterwards changes it by SetMethods alone.
type Type struct {
	Kind reflect.Kind

	// Native is set if the type is compiled into this program.
	Native reflect.Type
	// Model is set if the type has the fields of a compiled struct. Another release of
	// Go may have more or fewer than Fields, which are those that cells know of.
	Model reflect.Type
	// Name is qualified ("main.Stack[int]"), and empty for a type literal.
	Name, PkgPath string

	Key, Elem *Type
	Len       int
	Dir       reflect.ChanDir
	Fields    []Field
	In, Out   []*Type
	Variadic  bool
	// Requires lists an interface's methods, in the compiler's order.
	Requires []Method

	methods        MethodTable
	own, ofPointer machine.MethodSet // of the real type, once it is made

	real   atomic.Pointer[machine.Record] // complete, and safe to read without the lock
	draft  reflect.Type                   // the same, also while it is being built
	shape  reflect.Type
	layout reflect.Type
}

// A Field is a struct's field.
type Field struct {
	Name, PkgPath, Tag string // PkgPath is empty if the name is exported
	Embedded           bool
	Type               *Type // nil for a model's field that no cell can reach
}

// A Method belongs to an interface or to a concrete type's method set.
type Method struct {
	Name, PkgPath string // PkgPath is empty if the name is exported
	Type          *Type  // without the receiver
	// Code takes the receiver as its first argument.
	Code unsafe.Pointer
}

var (
	mu sync.Mutex
	// forged holds each real type that was made here.
	forged sync.Map
)

// IsEmptyInterface reports whether t is an interface with no methods. Its first
// word is then a type, where that of any other is a method table.
func (t *Type) IsEmptyInterface() bool {
	if t.Native != nil {
		return t.Kind == reflect.Interface && t.Native.NumMethod() == 0
	}
	return t.Kind == reflect.Interface && len(t.Requires) == 0
}

// IsForged reports whether a real type was made here.
func IsForged(typ reflect.Type) bool {
	_, found := forged.Load(typ)
	return found
}
