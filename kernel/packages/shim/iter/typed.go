// Package iter stands in for the generic part of iter in a cell.
package iter

import (
	"iter"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Pull turns seq into a function that returns its next value, and one that ends it.
func Pull[V any](seq iter.Seq[V]) (next func() (V, bool), stop func()) {
	var latest V
	advance, stop := native.Pull(func(pause func() bool) {
		seq(func(v V) bool {
			latest = v
			return pause()
		})
	})
	return func() (v V, ok bool) {
		if advance() {
			return latest, true
		}
		return v, false
	}, stop
}

// Pull2 is Pull for a sequence of pairs.
func Pull2[K, V any](seq iter.Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	var key K
	var value V
	advance, stop := native.Pull(func(pause func() bool) {
		seq(func(k K, v V) bool {
			key, value = k, v
			return pause()
		})
	})
	return func() (k K, v V, ok bool) {
		if advance() {
			return key, value, true
		}
		return k, v, false
	}, stop
}
