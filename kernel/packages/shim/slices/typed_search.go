package slices

import "cmp"

// Equal reports whether two slices hold the same elements in the same order.
func Equal[S ~[]E, E comparable](s1, s2 S) bool {
	same := len(s1) == len(s2)
	for i := 0; same && i < len(s1); i++ {
		same = s1[i] == s2[i]
	}
	return same
}

// EqualFunc is Equal, with eq to compare elements.
func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, eq func(E1, E2) bool) bool {
	same := len(s1) == len(s2)
	for i := 0; same && i < len(s1); i++ {
		same = eq(s1[i], s2[i])
	}
	return same
}

// Compare orders two slices by their first difference, or else by length.
func Compare[S ~[]E, E cmp.Ordered](s1, s2 S) int {
	return CompareFunc(s1, s2, cmp.Compare[E])
}

// CompareFunc is Compare, with cmp to order elements.
func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, cmp func(E1, E2) int) int {
	for i := range min(len(s1), len(s2)) {
		if order := cmp(s1[i], s2[i]); order != 0 {
			return order
		}
	}
	return max(-1, min(len(s1)-len(s2), +1))
}

// Index returns the position of the first v in s, or -1.
func Index[S ~[]E, E comparable](s S, v E) int {
	for i, element := range s {
		if v == element {
			return i
		}
	}
	return -1
}

// IndexFunc returns the position of the first element for which f is true, or -1.
func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for i, element := range s {
		if f(element) {
			return i
		}
	}
	return -1
}

// Contains reports whether v is in s.
func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) != -1 }

// ContainsFunc reports whether f is true for any element.
func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return IndexFunc(s, f) != -1 }

// BinarySearch returns where target is or belongs in the sorted x, and whether it is there.
func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	return BinarySearchFunc(x, target, cmp.Compare[E])
}

// BinarySearchFunc is BinarySearch, with cmp to order an element and the target.
func BinarySearchFunc[S ~[]E, E, T any](x S, target T, cmp func(E, T) int) (int, bool) {
	low := 0
	for high := len(x); low < high; {
		if middle := low + (high-low)/2; cmp(x[middle], target) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(x) && cmp(x[low], target) == 0
}

// Min returns the least element, or NaN if there is one.
func Min[S ~[]E, E cmp.Ordered](x S) E {
	least := first(x, "Min")
	for _, element := range x[1:] {
		least = min(least, element)
	}
	return least
}

// Max returns the greatest element, or NaN if there is one.
func Max[S ~[]E, E cmp.Ordered](x S) E {
	greatest := first(x, "Max")
	for _, element := range x[1:] {
		greatest = max(greatest, element)
	}
	return greatest
}

// MinFunc returns the first element that cmp puts least.
func MinFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	least := first(x, "MinFunc")
	for _, element := range x[1:] {
		if cmp(element, least) < 0 {
			least = element
		}
	}
	return least
}

// MaxFunc returns the first element that cmp puts greatest.
func MaxFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	greatest := first(x, "MaxFunc")
	for _, element := range x[1:] {
		if cmp(element, greatest) > 0 {
			greatest = element
		}
	}
	return greatest
}

func first[E any](x []E, caller string) E {
	if len(x) == 0 {
		panic("slices." + caller + ": empty list")
	}
	return x[0]
}
