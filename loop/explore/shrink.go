package explore

import (
	"cmp"
	"slices"
	"time"
)

// maxShrinks bounds the runs that go into making a failing schedule smaller.
const maxShrinks = 500

// size orders schedules: first by how many calls have an unusual latency, then
// by how unusual they are, then by the number of calls.
type size struct {
	unusual  int
	distance time.Duration
	calls    int
}

func (t trial) size() size {
	s := size{calls: len(t.calls)}
	for _, c := range t.calls {
		if c.latency != usual {
			s.unusual++
			s.distance += (c.latency - usual).Abs()
		}
	}
	return s
}

func (a size) less(b size) bool {
	return cmp.Or(cmp.Compare(a.unusual, b.unusual), cmp.Compare(a.distance, b.distance), cmp.Compare(a.calls, b.calls)) < 0
}

func (x *explorer) keepIfSmaller(t trial) bool {
	if t.err == nil || x.smallest != nil && !t.size().less(x.smallest.size()) {
		return false
	}
	x.smallest = &t
	return true
}

// shrink moves latencies towards the usual one, for as long as the run still fails.
func (x *explorer) shrink() {
	runs := 0
	improves := func(s Schedule) bool {
		runs++
		return runs <= maxShrinks && !x.endless && x.keepIfSmaller(x.try(s.latency))
	}
	for improved := true; improved; {
		improved = false
		for candidate := range simpler(x.smallest.schedule()) {
			if improved = improves(candidate); improved || runs > maxShrinks {
				break
			}
		}
	}
	x.checkRepeats(*x.smallest)
}

// simpler ranges over schedules that are like s but smaller, the boldest first.
func simpler(s Schedule) func(yield func(Schedule) bool) {
	with := func(from, to int, latency time.Duration) Schedule {
		changed := slices.Clone(s)
		for i := from; i < to; i++ {
			changed[i] = latency
		}
		return changed
	}
	return func(yield func(Schedule) bool) {
		for length := len(s); length > 0; length /= 2 {
			for from := 0; from < len(s); from += length {
				if reset := with(from, min(from+length, len(s)), usual); !slices.Equal(reset, s) && !yield(reset) {
					return
				}
			}
		}
		for i, latency := range s {
			for cut := int64((latency - usual) / usual / 2); latency >= 2*usual; cut /= 2 {
				if !yield(with(i, i+1, latency.Truncate(usual)-time.Duration(max(cut, 1))*usual)) {
					return
				}
				if cut <= 1 {
					break
				}
			}
		}
	}
}
