package rt

import (
	"runtime/pprof"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const deadlockMessage = "all goroutines are asleep - deadlock!"

var parked, wakings atomic.Int64

// park marks a wait that only another goroutine, or a timer, can end.
//
//go:noinline
func park(wait func()) {
	parked.Add(1)
	defer func() {
		wakings.Add(1)
		parked.Add(-1)
	}()
	wait()
}

// A deadlockWatch looks at the goroutines of all cells while one cell runs. The
// runtime cannot: to it, the kernel's own goroutines are always alive.
type deadlockWatch struct {
	timer    *time.Timer
	interval time.Duration
	wakings  int64
	suspect  bool
}

const firstLook, slowestLook = 50 * time.Millisecond, time.Second

func newDeadlockWatch() *deadlockWatch {
	return &deadlockWatch{timer: time.NewTimer(firstLook), interval: firstLook, wakings: wakings.Load()}
}

// look reports a deadlock once it has seen one twice, with no waking in between:
// a goroutine that was just woken still looks parked.
func (w *deadlockWatch) look() bool {
	quiet := parked.Load() > 0 && wakings.Load() == w.wakings
	stuck := quiet && !timers.pending() && countGoroutines().active == 0 && wakings.Load() == w.wakings
	confirmed := stuck && w.suspect
	w.wakings, w.suspect = wakings.Load(), stuck
	if w.interval = min(2*w.interval, slowestLook); stuck || !quiet {
		w.interval = firstLook
	}
	w.timer.Reset(w.interval)
	return confirmed
}

type census struct{ all, active int }

// countGoroutines counts those that cells started, or that run a cell's code.
func countGoroutines() (c census) {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder cannot fail
	_, records, _ := strings.Cut(profile.String(), "\n")
	for record := range strings.SplitSeq(records, "\n\n") {
		has := func(text string) bool { return strings.Contains(record, text) }
		if !has(`"`+labelKey+`":`) && !has("yaegi/interp.") {
			continue
		}
		number, _, _ := strings.Cut(record, " ")
		n, _ := strconv.Atoi(number)
		if !has("rt.awaitAside.func1") {
			c.all += n
		}
		// A coroutine at rest, and the goroutine that waits for one, are both in iter.Pull.
		_, frames, _ := strings.Cut(record, "#\t")
		innermost, _, _ := strings.Cut(frames, "\n")
		if !has("/rt.park+") && !strings.Contains(innermost, "\titer.Pull") {
			c.active += n
		}
	}
	return c
}
