// Package prelude is what generated programs have in common. Each one gets a
// copy of the declarations that it uses.
package prelude

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
)

// Trace shows when an operand is evaluated.
func Trace[T any](label int, v T) T {
	fmt.Println("trace", label)
	return v
}

// Var keeps a constant from being folded.
func Var[T any](v T) T { return v }

// Ptr returns a pointer to a copy of v.
func Ptr[T any](v T) *T { return &v }

// Pick is the conditional operator.
func Pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// Last returns its last argument.
func Last[T any](all ...T) T { return all[len(all)-1] }

// Flip returns its arguments, the other way round.
func Flip[A, B any](a A, b B) (B, A) { return b, a }

// First returns its first argument.
func First[A, B any](a A, _ B) A { return a }

// Short keeps a string from doubling in a loop.
func Short[S ~string](s S) S { return s[:min(len(s), 12)] }

// A Number can be added.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Sum adds numbers.
func Sum[N Number](all ...N) (total N) {
	for _, n := range all {
		total += n
	}
	return
}

// Map applies f to each element.
func Map[S ~[]A, A, B any](s S, f func(A) B) []B {
	mapped := make([]B, 0, len(s))
	for _, a := range s {
		mapped = append(mapped, f(a))
	}
	return mapped
}

// Ordered iterates over a map in the order of its printed keys.
func Ordered[M ~map[K]V, K comparable, V any](m M) iter.Seq2[K, V] {
	keys := slices.SortedFunc(maps.Keys(m), func(a, b K) int { return cmp.Compare(fmt.Sprintf("%#v", a), fmt.Sprintf("%#v", b)) })
	return func(yield func(K, V) bool) {
		for _, key := range keys {
			if value, ok := m[key]; ok && !yield(key, value) {
				return
			}
		}
	}
}

// Each is an iterator that shows when it ends.
func Each[T any](all ...T) iter.Seq[T] {
	return func(yield func(T) bool) {
		defer fmt.Println("each ends")
		for _, v := range all {
			if !yield(v) {
				fmt.Println("each is stopped")
				return
			}
		}
	}
}

// A Pair is a generic struct with both kinds of method.
type Pair[A, B any] struct {
	Left  A
	Right B
}

// Swap returns the mirror image of p.
func (p Pair[A, B]) Swap() Pair[B, A] { return Pair[B, A]{p.Right, p.Left} }

// SetLeft changes p.
func (p *Pair[A, B]) SetLeft(a A) { p.Left = a }

// A List is a recursive generic type. A nil one is empty.
type List[T any] struct {
	head T
	tail *List[T]
}

// Push returns a longer list.
func (l *List[T]) Push(v T) *List[T] { return &List[T]{v, l} }

// All iterates over l.
func (l *List[T]) All(yield func(T) bool) {
	if l != nil && yield(l.head) {
		l.tail.All(yield)
	}
}

// A Shape is what the generated types implement.
type Shape interface{ Size(n int) int }

// SizeOf calls a method through a constraint.
func SizeOf[S Shape](s S, n int) int { return s.Size(n) }

// A Fault is an error that wraps another.
type Fault struct {
	Code  int
	Cause error
}

func (f *Fault) Error() string { return fmt.Sprint("fault ", f.Code, ": ", f.Cause) }
func (f *Fault) Unwrap() error { return f.Cause }

// Report is deferred, to show a panic and end it.
func Report(label int) {
	r := recover()
	_, isError := r.(error)
	fmt.Println("recovered", label, isError, r)
}
