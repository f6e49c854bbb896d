// Package slices stands in for the generic part of slices in a cell.
package slices

// Capacities and panics can be seen from a cell, so each function grows and
// checks its slice with the same operands as the library does.

// Insert puts v before s[i].
func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	return splice(s, i, v, s[i:])
}

// Replace puts v in the place of s[i:j].
func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j]
	return splice(s, i, v, s[j:])
}

// splice returns s[:i], middle and tail as one slice, in place if they fit.
func splice[S ~[]E, E any](s S, i int, middle, tail []E) S {
	rest := make([]E, len(middle)+len(tail)) // a copy, because both may overlap s
	copy(rest[copy(rest, middle):], tail)
	spliced := append(s[:i], rest...)
	if len(spliced) < len(s) {
		return truncate(s, len(spliced))
	}
	return spliced
}

// truncate returns s[:n], and zeroes what it drops.
func truncate[S ~[]E, E any](s S, n int) S {
	clear(s[n:])
	return s[:n]
}

// Delete removes s[i:j], in place.
func Delete[S ~[]E, E any](s S, i, j int) S {
	gap := len(s[i:j:len(s)])
	copy(s[i:], s[j:])
	return truncate(s, len(s)-gap)
}

// DeleteFunc removes the elements for which del is true, in place.
func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for i := range s {
		if !del(s[i]) {
			if kept < i {
				s[kept] = s[i]
			}
			kept++
		}
	}
	return truncate(s, kept)
}

// Compact keeps the first of each run of equal elements, in place.
func Compact[S ~[]E, E comparable](s S) S {
	return CompactFunc(s, func(a, b E) bool { return a == b })
}

// CompactFunc is Compact, with eq to compare neighbours.
func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	kept := min(len(s), 1)
	for i := 1; i < len(s); i++ {
		if !eq(s[i], s[i-1]) {
			if kept < i {
				s[kept] = s[i]
			}
			kept++
		}
	}
	return truncate(s, kept)
}

// Clone returns a shallow copy of s, or nil if s is nil.
func Clone[S ~[]E, E any](s S) S {
	if s != nil {
		s = append(S{}, s...)
	}
	return s
}

// Grow makes room to append n more elements.
func Grow[S ~[]E, E any](s S, n int) S {
	missing := n - (cap(s) - len(s))
	switch {
	case n < 0:
		panic("cannot be negative")
	case missing <= 0:
		return s
	}
	grown := append(s[:cap(s)], make(S, missing)...)
	return grown[:len(s)]
}

// Clip drops the spare capacity of s.
func Clip[S ~[]E, E any](s S) S {
	n := len(s)
	return s[:n:n]
}

// Concat returns a new slice of the elements of all.
func Concat[S ~[]E, E any](slices ...S) S {
	total := 0
	for i := range slices {
		if total += len(slices[i]); total < 0 {
			panic("len out of range")
		}
	}
	joined := Grow(S(nil), total)
	for i := range slices {
		joined = append(joined, slices[i]...)
	}
	return joined
}

// Repeat returns a new slice of x, count times over.
func Repeat[S ~[]E, E any](x S, count int) S {
	const maxInt = int(^uint(0) >> 1)
	switch {
	case count < 0:
		panic("cannot be negative")
	case count > 0 && len(x) > maxInt/count:
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for filled := copy(repeated, x); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}
