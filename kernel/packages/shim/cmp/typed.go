// Package cmp stands in for the generic part of cmp in a cell.
package cmp

import "cmp"

// Less reports whether x sorts before y. NaN sorts first.
func Less[T cmp.Ordered](x, y T) bool {
	return x < y || x != x && y == y
}

// Compare returns -1, 0 or +1 as x sorts before, with or after y.
func Compare[T cmp.Ordered](x, y T) int {
	switch {
	case x == y:
		return 0
	case x < y:
		return -1
	case x > y, x == x: // or only y is NaN
		return +1
	case y == y:
		return -1
	}
	return 0
}

// Or returns the first value that is not zero, or else zero.
func Or[T comparable](vals ...T) T {
	var none T
	for i := range vals {
		if vals[i] != none {
			return vals[i]
		}
	}
	return none
}
