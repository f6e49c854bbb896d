package explore

import (
	"cmp"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/stdout"
	"github.com/loopbook/loopbook/loop"
)

// An explorer is one call of Run.
type explorer struct {
	program loop.Coro
	budget  int
	tap     *stdout.Tap
	output  transcript

	report   *Report
	seen     map[string]int  // an output's place in report.Orders
	smallest *trial          // of those that failed
	timers   []time.Duration // lengths of the program's own timers
	endless  bool            // a run had to be cut short, so no more are begun

	influences       influenceList
	countedGoroutine bool
}

func (x *explorer) explore() {
	r := x.report
	r.Complete = x.enumerate()
	if r.usesIO && x.influences.readsClock.Load() {
		r.Complete, r.readsClock = false, true
	}
	if !r.Complete {
		x.sample()
	}
	if x.smallest != nil {
		x.shrink()
		t := x.smallest
		r.Failure = &Failure{Err: t.err, Schedule: t.schedule(), Lines: splitLines(t.output), calls: describeCalls(t.calls)}
	}
	r.Uncontrolled, r.cutShort = x.influences.all(), x.endless
	r.Complete = r.Complete && r.controlled() && !x.endless
	slices.SortStableFunc(r.Orders, func(a, b Order) int { return cmp.Compare(b.Count, a.Count) })
}

// count enters a trial in the report.
func (x *explorer) count(t trial) {
	r := x.report
	r.Schedules++
	r.usesIO = r.usesIO || len(t.calls) > 0
	i, seen := x.seen[t.output]
	if !seen {
		i, x.seen[t.output] = len(r.Orders), len(r.Orders)
		r.Orders = append(r.Orders, Order{Lines: splitLines(t.output), Schedule: t.schedule()})
	}
	r.Orders[i].Count++
	if t.err != nil {
		r.Orders[i].Failed++
		r.Failed++
		x.keepIfSmaller(t)
	}
}
