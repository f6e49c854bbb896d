package state

import (
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
)

// Cycle returns tasks that each wait for a lock that the next one holds, and the
// last for one that the first holds. It is nil if there are none such. Nobody
// holds a channel, so a wait for one is part of no cycle.
func (s *State) Cycle() []int {
	seen := map[int]bool{}
	var follow func(path []int, id int) []int
	follow = func(path []int, id int) []int {
		if i := slices.Index(path, id); i >= 0 {
			return path[i:]
		}
		t := s.tasks[id]
		if seen[id] || t == nil || !t.Waiting() || t.Wait.Kind != trace.ForLock && t.Wait.Kind != trace.ForReadLock {
			return nil
		}
		seen[id] = true
		if lock := s.objects[t.Wait.Object.ID]; lock != nil {
			for _, holder := range lock.Holders {
				if cycle := follow(append(path, id), holder.ID); cycle != nil {
					return cycle
				}
			}
		}
		return nil
	}
	for _, t := range s.Tasks {
		if cycle := follow(nil, t.ID); cycle != nil {
			return cycle
		}
	}
	return nil
}
