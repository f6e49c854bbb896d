// Package weak stands in for the generic part of weak in a cell.
package weak

import (
	"unsafe"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// A Pointer does not keep what it points to alive. It has the library's layout.
type Pointer[T any] struct {
	_ [0]*T
	u unsafe.Pointer
}

// Make returns a weak pointer to the same place as ptr.
func Make[T any](ptr *T) Pointer[T] {
	return Pointer[T]{u: native.Weaken(unsafe.Pointer(ptr))}
}

// Value returns the pointer, or nil once its target has been collected.
func (p Pointer[T]) Value() *T { return (*T)(native.Strengthen(p.u)) }
