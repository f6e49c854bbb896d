package clock

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestTimersComeOutByDueAndThenByID(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var timers Timers[int]
	var sorted []*Entry[int]
	for id := range 5000 {
		switch op := rng.IntN(7); {
		case op < 4 || len(sorted) == 0:
			e := &Entry[int]{Value: id, ID: id, Due: time.Duration(rng.IntN(50))}
			timers.Add(e)
			sorted = append(sorted, e)
			slices.SortStableFunc(sorted, func(a, b *Entry[int]) int { return cmp.Compare(a.Due, b.Due) })
		case op == 4:
			i := rng.IntN(len(sorted))
			if !timers.Remove(sorted[i]) || timers.Remove(sorted[i]) {
				t.Fatalf("step %d: an entry was not there exactly once", id)
			}
			sorted = slices.Delete(sorted, i, i+1)
		default:
			if due, got := timers.Earliest(), timers.Pop(); due != sorted[0].Due || got != sorted[0].Value {
				t.Fatalf("step %d: got %d at %v, want %+v", id, got, due, sorted[0])
			}
			sorted = sorted[1:]
		}
	}
}
