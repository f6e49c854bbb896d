// Package fifo is a first-in, first-out queue that reuses its memory.
package fifo

import "iter"

// A Queue is a ring buffer. The zero value is empty.
type Queue[T any] struct {
	ring        []T // its length is a power of two
	front, size int
}

// Len returns the number of values.
func (q *Queue[T]) Len() int { return q.size }

// Push adds value at the back.
func (q *Queue[T]) Push(value T) {
	if q.size == len(q.ring) {
		q.grow()
	}
	q.ring[(q.front+q.size)&(len(q.ring)-1)] = value
	q.size++
}

// Front returns the oldest value. There must be one.
func (q *Queue[T]) Front() T { return q.ring[q.front] }

// Pop removes the oldest value and returns it. There must be one.
func (q *Queue[T]) Pop() T {
	var zero T
	value := q.ring[q.front]
	q.ring[q.front] = zero
	q.front, q.size = (q.front+1)&(len(q.ring)-1), q.size-1
	return value
}

// All ranges over the values, oldest first.
func (q *Queue[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 0; i < q.size && yield(q.ring[(q.front+i)&(len(q.ring)-1)]); {
			i++
		}
	}
}

// Clear removes every value.
func (q *Queue[T]) Clear() { *q = Queue[T]{} }

func (q *Queue[T]) grow() {
	ring := make([]T, max(4, 2*len(q.ring)))
	n := copy(ring, q.ring[q.front:])
	copy(ring[n:], q.ring[:q.front])
	q.ring, q.front = ring, 0
}
