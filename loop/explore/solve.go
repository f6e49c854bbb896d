package explore

import "time"

// A moment is a time that depends on the latencies: offset after the moment at
// which the base'th I/O call finishes. Base 0 is the start of the run.
type moment struct {
	base   int
	offset time.Duration
}

// A bound says that late is not before early, or, if strict, that it is after it.
type bound struct {
	early, late moment
	strict      bool
}

// A solver finds finishing times that meet a set of bounds.
type solver struct {
	work int // bounds examined so far
}

// solve returns the earliest time for each of the bases, in the roundest unit
// that fits, or nil if the bounds contradict each other.
func (s *solver) solve(bases int, bounds []bound) []time.Duration {
	if times := s.earliest(bases, bounds, usual); times != nil {
		return times
	}
	finest := s.earliest(bases, bounds, time.Nanosecond)
	if finest == nil {
		return nil
	}
	for _, gap := range []time.Duration{time.Millisecond, time.Microsecond} {
		if times := s.earliest(bases, bounds, gap); times != nil {
			return times
		}
	}
	return finest
}

// earliest is Bellman-Ford: it pushes times later until no bound is broken. If
// they are still moving after a pass for each base, they will move for ever.
func (s *solver) earliest(bases int, bounds []bound, gap time.Duration) []time.Duration {
	times := make([]time.Duration, bases)
	for range bases + 1 {
		s.work += len(bounds)
		moved := false
		for _, b := range bounds {
			least := times[b.early.base] + b.early.offset - b.late.offset
			if b.strict {
				least += gap
			}
			if times[b.late.base] < least {
				times[b.late.base], moved = least, true
			}
		}
		if times[0] != 0 {
			return nil
		}
		if !moved {
			return times
		}
	}
	return nil
}
