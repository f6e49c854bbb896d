// Package maphash stands in for the generic part of hash/maphash in a cell.
package maphash

import (
	"hash/maphash"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Comparable hashes v. Equal values have equal hashes.
func Comparable[T comparable](seed maphash.Seed, v T) uint64 { return native.Hash(seed, v) }

// WriteComparable adds x to what h hashes.
func WriteComparable[T comparable](h *maphash.Hash, x T) { native.WriteHash(h, x) }
