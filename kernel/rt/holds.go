package rt

// A lock or a WaitGroup outlives the run that used it, so a correct cell can
// deadlock on what an earlier one left. The report must then say so.

import (
	"cmp"
	"maps"
	"slices"
	"unsafe"
)

// A hold is a run's part in keeping a value busy: its Locks, or its Adds.
type hold struct {
	scope *Scope
	count int
	kind  holdKind
}

type holdKind int

const (
	writing holdKind = iota
	reading
	counting
)

// noteHold records h. If the value was free, whatever is on record is from
// before it was overwritten.
func (q queue) noteHold(h hold, wasFree bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	holds := q.holds[q.address]
	if wasFree || len(holds) > 0 && holds[0].kind != h.kind {
		holds = nil
	}
	if i := slices.IndexFunc(holds, func(other hold) bool { return other.scope == h.scope }); i >= 0 {
		holds[i].count += h.count
		return
	}
	if q.holds == nil {
		q.holds = map[unsafe.Pointer][]hold{}
	}
	q.holds[q.address] = append(holds, h)
}

// noteRelease takes count from the caller's own hold, and then from the latest.
func (q queue) noteRelease(count int) {
	scope := currentThread().scope
	q.mu.Lock()
	defer q.mu.Unlock()
	holds := q.holds[q.address]
	for count > 0 && len(holds) > 0 {
		i := slices.IndexFunc(holds, func(h hold) bool { return h.scope == scope })
		if i < 0 {
			i = len(holds) - 1
		}
		released := min(count, holds[i].count)
		count -= released
		if holds[i].count -= released; holds[i].count == 0 {
			holds = slices.Delete(holds, i, i+1)
		}
	}
	if len(holds) == 0 {
		delete(q.holds, q.address)
	} else {
		q.holds[q.address] = holds
	}
}

// Contains reports whether address is in the variable's latest memory.
func (v *Variable) Contains(address unsafe.Pointer) bool {
	return uintptr(address)-uintptr(v.Address()) < v.layout.Size()
}

// ForgetHolds is for a variable that is being declared again.
func (v *Variable) ForgetHolds() {
	for i := range queues {
		group := &queues[i]
		group.mu.Lock()
		maps.DeleteFunc(group.holds, func(address unsafe.Pointer, _ []hold) bool { return v.Contains(address) })
		group.mu.Unlock()
	}
}

// A Leftover is a value that a deadlocked cell waits for, and that another cell keeps busy.
type Leftover struct {
	Address unsafe.Pointer
	Cell    string // the earliest that does
	IsGroup bool   // a WaitGroup, and not a lock
}

func (s *Scope) leftovers() (found []Leftover) {
	for i := range queues {
		group := &queues[i]
		group.mu.Lock()
		for address, waiters := range group.byAddress {
			holds := group.holds[address]
			other := slices.IndexFunc(holds, func(h hold) bool { return h.scope != s && h.scope.Cell != "" })
			if other >= 0 && slices.ContainsFunc(waiters, func(w *waiter) bool { return w.scope == s }) {
				found = append(found, Leftover{address, holds[other].scope.Cell, holds[other].kind == counting})
			}
		}
		group.mu.Unlock()
	}
	slices.SortFunc(found, func(a, b Leftover) int { return cmp.Compare(a.Cell, b.Cell) })
	return found
}
