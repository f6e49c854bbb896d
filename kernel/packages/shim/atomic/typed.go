// Package atomic stands in for the generic part of sync/atomic in a cell.
package atomic

import (
	"sync/atomic"
	"unsafe"
)

// A Pointer is a *T that goroutines can share. It has the library's layout.
type Pointer[T any] struct {
	_ [0]*T
	_ struct{}
	v unsafe.Pointer
}

// Load returns the pointer.
func (x *Pointer[T]) Load() *T {
	p := atomic.LoadPointer(&x.v)
	return (*T)(p)
}

// Store sets the pointer.
func (x *Pointer[T]) Store(val *T) {
	atomic.StorePointer(&x.v, unsafe.Pointer(val))
}

// Swap sets the pointer and returns what it was.
func (x *Pointer[T]) Swap(new *T) (old *T) {
	p := atomic.SwapPointer(&x.v, unsafe.Pointer(new))
	return (*T)(p)
}

// CompareAndSwap sets the pointer to new if it is old.
func (x *Pointer[T]) CompareAndSwap(old, new *T) (swapped bool) {
	return atomic.CompareAndSwapPointer(&x.v, unsafe.Pointer(old), unsafe.Pointer(new))
}
