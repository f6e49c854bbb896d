// Package timers checks the exercise timers.
package timers

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants each task to get its turns just when it asked for them, and the
// clock to stop at no other time. Tasks that are due together may go in any order.
func Check(tr *trial.Trial, run func(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration))) {
	const s, ms = time.Second, time.Millisecond
	for _, naps := range [][][]time.Duration{
		{{3 * s}, {2 * s}},
		{{s, 4 * s}, {2 * s, s}, {4 * s}},
		{{}, {7 * s}, {s / 2, s / 2, s / 2}},
		{{2 * s}, {2 * s}, {s, s, s}},
		{{15 * ms, 3 * ms}, {17 * ms}, {ms / 1000, 1}},
		{{s, 0, s}, {3 * s}},
		{{1000 * time.Hour}, {time.Minute, time.Minute}},
		{{5 * s}, {4 * s}, {6 * s}, {s}, {3 * s}, {2 * s}, {7 * s}, slices.Repeat([]time.Duration{s / 2}, 12)},
		{},
	} {
		tr.Case("tasks A, B, … with the naps %v", naps)
		r := &room{tr: tr}
		var tasks []func() (time.Duration, bool)
		for i := range naps {
			one := &sleeper{name: string(rune('A' + i)), naps: naps[i]}
			r.sleepers = append(r.sleepers, one)
			tasks = append(tasks, func() (time.Duration, bool) { return r.turn(one) })
		}
		run(tasks, r.idleUntil)
		if left := r.earliest(); left != nil {
			tr.Fail("The loop returned at %v, but task %s was not done: it wanted a turn at %v.", r.now, left.name, left.wakeAt)
		}
	}
}

type sleeper struct {
	name   string
	naps   []time.Duration // those still to come
	wakeAt time.Duration
	done   bool
}

// A room is the sleepers of one case, and their clock.
type room struct {
	tr       *trial.Trial
	sleepers []*sleeper
	now      time.Duration
}

func (r *room) turn(s *sleeper) (wakeAt time.Duration, done bool) {
	switch {
	case s.done:
		r.tr.Fail("Task %s said that it was done, and was given another turn.", s.name)
	case r.now < s.wakeAt:
		r.tr.Fail("A turn was wasted: task %s wanted its next one at %v, and got it when the clock showed %v.", s.name, s.wakeAt, r.now)
	case len(s.naps) == 0:
		s.done = true
	default:
		s.wakeAt, s.naps = r.now+s.naps[0], s.naps[1:]
	}
	return s.wakeAt, s.done
}

func (r *room) idleUntil(until time.Duration) {
	switch next := r.earliest(); {
	case until <= r.now:
	case next == nil:
		r.tr.Remark("Your loop calls `idleUntil` once more after the last task is done. A real loop would sit out that time.")
	case until < next.wakeAt:
		r.tr.Fail("The loop woke at %v, when no task was due. The next turn was wanted at %v.", until, next.wakeAt)
	case until > next.wakeAt:
		r.tr.Fail("At %v the loop idled until %v, but task %s wanted a turn at %v.", r.now, until, next.name, next.wakeAt)
	}
	r.now = max(r.now, until)
}

// earliest returns the sleeper that is due first, or nil if all are done.
func (r *room) earliest() (first *sleeper) {
	for _, s := range r.sleepers {
		if !s.done && (first == nil || s.wakeAt < first.wakeAt) {
			first = s
		}
	}
	return first
}
