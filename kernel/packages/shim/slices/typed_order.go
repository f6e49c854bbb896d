package slices

import (
	"cmp"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Sort puts x in ascending order.
func Sort[S ~[]E, E cmp.Ordered](x S) { native.Sort(x) }

// SortFunc sorts x by cmp. It may reorder equal elements.
func SortFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	native.SortBy(x, func(i, j int) bool { return cmp(x[i], x[j]) < 0 })
}

// SortStableFunc sorts x by cmp, and keeps the order of equal elements.
func SortStableFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	native.SortStableBy(x, func(i, j int) bool { return cmp(x[i], x[j]) < 0 })
}

// IsSorted reports whether x is in ascending order.
func IsSorted[S ~[]E, E cmp.Ordered](x S) bool { return IsSortedFunc(x, cmp.Compare[E]) }

// IsSortedFunc reports whether x is sorted by cmp.
func IsSortedFunc[S ~[]E, E any](x S, cmp func(a, b E) int) bool {
	i := len(x) - 1
	for i > 0 && cmp(x[i], x[i-1]) >= 0 {
		i--
	}
	return i <= 0
}

// Reverse reverses s in place.
func Reverse[S ~[]E, E any](s S) { native.Reverse(s) }
