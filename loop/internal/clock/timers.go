package clock

import "time"

// An Entry is a value's place among [Timers].
type Entry[T any] struct {
	Value T
	Due   time.Duration
	ID    int // orders entries with the same Due
	place int // in the heap, from 1; 0 if it is not there
}

// Timers is a binary heap that keeps the earliest entry first. The zero value is
// empty. With container/heap, a Sleep would take a third longer.
type Timers[T any] struct{ heap []node[T] }

// A node has a copy of Due, so that comparing two seldom leaves the heap's memory.
type node[T any] struct {
	due   time.Duration
	entry *Entry[T]
}

func (a node[T]) before(b node[T]) bool {
	return a.due < b.due || a.due == b.due && a.entry.ID < b.entry.ID
}

// Add puts e in the heap.
func (t *Timers[T]) Add(e *Entry[T]) {
	t.heap = append(t.heap, node[T]{})
	t.siftUp(len(t.heap)-1, node[T]{e.Due, e})
}

// Remove takes e out, and reports whether it was there.
func (t *Timers[T]) Remove(e *Entry[T]) bool {
	if e.place == 0 {
		return false
	}
	hole, size := e.place-1, len(t.heap)-1
	last := t.heap[size]
	t.heap[size], e.place = node[T]{}, 0
	if t.heap = t.heap[:size]; hole == size {
		return true
	}
	// The hole sinks to the bottom, and the last node rises from there.
	for child := 2*hole + 1; child < size; hole, child = child, 2*child+1 {
		if child+1 < size && t.heap[child+1].before(t.heap[child]) {
			child++
		}
		t.put(hole, t.heap[child])
	}
	t.siftUp(hole, last)
	return true
}

// Earliest returns when the first entry is due, or Never if there is none.
func (t *Timers[T]) Earliest() time.Duration {
	if len(t.heap) == 0 {
		return Never
	}
	return t.heap[0].due
}

// First returns the first entry's value. There must be one.
func (t *Timers[T]) First() T { return t.heap[0].entry.Value }

// Pop removes the first entry, and returns its value. There must be one.
func (t *Timers[T]) Pop() T {
	first := t.heap[0].entry
	t.Remove(first)
	return first.Value
}

// Clear removes every entry.
func (t *Timers[T]) Clear() {
	for _, n := range t.heap {
		n.entry.place = 0
	}
	t.heap = nil
}

// siftUp puts n in the hole, or as far above it as it belongs.
func (t *Timers[T]) siftUp(hole int, n node[T]) {
	for ; hole > 0 && n.before(t.heap[(hole-1)/2]); hole = (hole - 1) / 2 {
		t.put(hole, t.heap[(hole-1)/2])
	}
	t.put(hole, n)
}

func (t *Timers[T]) put(i int, n node[T]) { t.heap[i], n.entry.place = n, i+1 }
