package slices

import (
	"cmp"
	"iter"
)

// All iterates over the positions and elements of s.
func All[Slice ~[]E, E any](s Slice) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); {
			i++
		}
	}
}

// Backward is All, from the end.
func Backward[Slice ~[]E, E any](s Slice) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); {
			i--
		}
	}
}

// Values iterates over the elements of s.
func Values[Slice ~[]E, E any](s Slice) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); {
			i++
		}
	}
}

// Chunk iterates over pieces of s with n elements. The last may have fewer.
func Chunk[Slice ~[]E, E any](s Slice, n int) iter.Seq[Slice] {
	if n <= 0 {
		panic("cannot be less than 1")
	}
	return func(yield func(Slice) bool) {
		for rest := s; len(rest) > 0; {
			size := min(n, len(rest))
			if !yield(rest[:size:size]) {
				break
			}
			rest = rest[size:]
		}
	}
}

// AppendSeq appends the values of seq to s.
func AppendSeq[Slice ~[]E, E any](s Slice, seq iter.Seq[E]) Slice {
	seq(func(element E) bool {
		s = append(s, element)
		return true
	})
	return s
}

// Collect returns the values of seq, or nil if it has none.
func Collect[E any](seq iter.Seq[E]) []E {
	var none []E
	return AppendSeq(none, seq)
}

// Sorted is Collect, then Sort.
func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	values := Collect(seq)
	Sort(values)
	return values
}

// SortedFunc is Collect, then SortFunc.
func SortedFunc[E any](seq iter.Seq[E], cmp func(E, E) int) []E {
	values := Collect(seq)
	SortFunc(values, cmp)
	return values
}

// SortedStableFunc is Collect, then SortStableFunc.
func SortedStableFunc[E any](seq iter.Seq[E], cmp func(E, E) int) []E {
	values := Collect(seq)
	SortStableFunc(values, cmp)
	return values
}
