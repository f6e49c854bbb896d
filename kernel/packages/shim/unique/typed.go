// Package unique stands in for the generic part of unique in a cell.
package unique

import "github.com/loopbook/loopbook/kernel/packages/shim/native"

// A Handle equals another exactly if their values are equal.
type Handle[T comparable] struct {
	value *T
}

// Make returns the handle of value.
func Make[T comparable](value T) Handle[T] {
	return Handle[T]{native.Intern(&value).(*T)}
}

// Value returns the value that h was made from.
func (h Handle[T]) Value() T { return *h.value }
