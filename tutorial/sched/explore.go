package sched

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/sim/search"
	"github.com/loopbook/loopbook/tutorial/display"
)

// A Report is what [Explore] found. As a cell's last expression it shows itself.
type Report struct {
	Schedules int       // how many were tried
	Complete  bool      // every schedule that can make a difference was tried
	Orders    []Order   // the distinct outputs, the commonest first
	Failures  []Failure // the smallest of each Kind

	outcome *search.Outcome
	program func() string // as a cell spells it
	seed    uint64
}

// An Order is one output that the program can have on stdout.
type Order struct {
	Lines    []string
	Count    int      // how many schedules printed it
	Failed   int      // how many of those had a failure
	Schedule Schedule // the simplest of them, for [Replay]
}

// A Failure is a bug, with the simplest schedule that was found to show it.
type Failure struct {
	Kind     Kind
	Schedule Schedule // for [Replay]
	Err      error    // names the goroutines and their lines
}

// A Kind is a kind of [Failure].
type Kind string

// The kinds of failure.
const (
	Deadlock Kind = "deadlock" // main can never return
	Leak     Kind = "leak"     // main has returned, and another goroutine never can
	Race     Kind = "race"     // two uses of one variable, of which one writes, that nothing orders
	Panic    Kind = "panic"    // also a fatal error, or an exit status other than 0
)

// Explore runs main under every schedule that can make a difference if there are few
// enough, and otherwise under a sample. What it prints goes to the report.
func Explore(main func(), opts ...Option) *Report {
	program, o := prepare("Explore", main, opts)
	r := &Report{program: spell(main)}
	if o.seed != nil {
		r.seed = *o.seed
	}
	bar := &progress{began: time.Now(), isTimed: o.schedules == 0}
	defer bar.clear()
	r.outcome = search.Explore(program, search.Options{Schedules: o.schedules, Seed: r.seed, Only: o.schedule, Progress: bar.update})

	r.Schedules, r.Complete = r.outcome.Schedules, r.outcome.Complete
	for _, order := range r.outcome.Orders {
		var lines []string
		for line := range strings.Lines(order.Output) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		r.Orders = append(r.Orders, Order{lines, order.Count, order.Failed, Schedule(order.Schedule.String())})
	}
	for _, f := range r.outcome.Findings {
		r.Failures = append(r.Failures, Failure{Kind(f.Kind), Schedule(f.Schedule.String()), errors.New(search.Describe(f))})
	}
	return r
}

// Found reports whether there is a failure of that kind.
func (r *Report) Found(kind Kind) bool {
	return slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Kind == kind })
}

func (r *Report) replayLine(f *sim.Finding) string {
	return fmt.Sprintf("sched.Show(%s, sched.Replay(%q))", r.program(), f.Schedule)
}

// A default search counts steps, and ends well within these times unless the machine
// is very busy, or the program spends its time in the library.
const (
	searchTime = 7 * time.Second
	totalTime  = 9 * time.Second
)

// A progress is the bar of a search that is not over at once.
type progress struct {
	began, drawn time.Time
	isTimed      bool
	place        *display.Handle
}

func (p *progress) update(schedules int, spent float64) (goOn bool) {
	now := time.Now()
	taken := now.Sub(p.began)
	if (p.isTimed && spent > 0.1 && spent < 1 || taken > 2*time.Second) && now.Sub(p.drawn) > 200*time.Millisecond {
		if p.drawn = now; p.isTimed {
			spent = max(spent, min(1, float64(taken)/float64(totalTime)))
		}
		const width = 20
		text, done := sayProgress(schedules), int(spent*width)
		bar := display.Bundle{
			"text/plain": fmt.Sprintf("[%s%s] %s", strings.Repeat("#", done), strings.Repeat(".", width-done), text),
			"text/html":  fmt.Sprintf(`<progress value="%.2f"></progress> %s`, spent, text),
		}
		if p.place == nil {
			p.place = display.Show(bar)
		} else {
			p.place.Show(bar)
		}
	}
	return !p.isTimed || taken < searchTime || spent == 1 && taken < totalTime
}

func (p *progress) clear() {
	if p.place != nil {
		p.place.Clear()
	}
}
