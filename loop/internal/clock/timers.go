package clock

import (
	"container/heap"
	"time"
)

// An Entry is a value's place among [Timers].
type Entry[T any] struct {
	Value T
	Due   time.Duration
	ID    int // orders entries with the same Due
	place int // in the heap, from 1; 0 if it is not there
}

// Timers is a heap that keeps the earliest entry first. The zero value is empty.
type Timers[T any] struct{ entries entries[T] }

// Add puts e in the heap.
func (t *Timers[T]) Add(e *Entry[T]) { heap.Push(&t.entries, e) }

// Remove takes e out, and reports whether it was there.
func (t *Timers[T]) Remove(e *Entry[T]) bool {
	if e.place == 0 {
		return false
	}
	heap.Remove(&t.entries, e.place-1)
	return true
}

// Earliest returns when the first entry is due, or Never if there is none.
func (t *Timers[T]) Earliest() time.Duration {
	if len(t.entries) == 0 {
		return Never
	}
	return t.entries[0].Due
}

// First returns the first entry's value. There must be one.
func (t *Timers[T]) First() T { return t.entries[0].Value }

// Pop removes the first entry, and returns its value. There must be one.
func (t *Timers[T]) Pop() T { return heap.Pop(&t.entries).(*Entry[T]).Value }

// Clear removes every entry.
func (t *Timers[T]) Clear() {
	for _, e := range t.entries {
		e.place = 0
	}
	t.entries = nil
}

type entries[T any] []*Entry[T]

func (h entries[T]) Len() int { return len(h) }

func (h entries[T]) Less(i, j int) bool {
	a, b := h[i], h[j]
	return a.Due < b.Due || a.Due == b.Due && a.ID < b.ID
}

func (h entries[T]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = i+1, j+1
}

func (h *entries[T]) Push(x any) {
	e := x.(*Entry[T])
	*h = append(*h, e)
	e.place = len(*h)
}

func (h *entries[T]) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], e.place = nil, 0
	*h = (*h)[:last]
	return e
}
