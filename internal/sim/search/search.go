// Package search runs a program under many schedules: under all that can make a
// difference if that is affordable, and otherwise under a sample. Its budget is
// counted in steps, so that its outcome does not depend on the machine.
package search

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
)

// The default budget. A search ends when either part is spent.
const (
	DefaultSchedules = 10_000
	DefaultCost      = 40_000_000
)

const (
	// realSchedules is the default for a program whose runs have real effects.
	realSchedules = 100
	patience      = 3 * time.Second // with one real wait
	earliestLook  = 20_000          // for endlessness, which is then confirmed at length
)

// Options says how to search. The zero value is the default search.
type Options struct {
	Schedules     int
	Cost          int
	Seed          uint64
	FirstOnly     bool          // stop at the first finding
	NoEarlyTimers bool          // time passes only when no goroutine can run
	Only          *sim.Schedule // if set, no other is tried
	// Progress hears after each run what part of the budget is spent, which is 1 while
	// findings are shrunk. It may end the search, and then again the shrinking.
	Progress func(schedules int, spent float64) (goOn bool)
}

// An Outcome is what a search found.
type Outcome struct {
	Schedules int
	Complete  bool
	Orders    []Order        // the commonest first
	Findings  []*sim.Finding // the smallest of each kind
	Racy      Sites

	// Why it is not complete, if not for its budget.
	Uncontrolled []string // as in [sim.Result]
	Unsteady     bool     // one schedule gave two results
	Outer        []string // the package-level variables that runs wrote
	Cut, GaveUp  bool     // some run was, or did
	Interrupted  bool     // by Progress
	Excused      *sim.Finding
}

// An Order is one output.
type Order struct {
	Output   string
	Count    int
	Failed   int           // how many of those had a finding
	Schedule sim.Schedule  // the simplest of them
	Stalled  time.Duration // the least for which one of them held a goroutine up
}

// Sites are the places at which memory is used in a data race. Only there can it
// matter that a goroutine is interrupted between two operations.
type Sites map[*host.Position]bool

// Preempts implements a part of [sim.Strategy].
func (s Sites) Preempts(_ *sim.G, at *host.Position) bool { return s[at] }

type searcher struct {
	Options
	Outcome
	main   func(*sim.G)
	random *rand.Rand

	first           *sim.Result
	spent           int
	limit           int // of one run
	firstLook       int
	length          int // of a run, in steps
	byOutput        map[string]int
	found           map[sim.Kind]*sim.Finding
	doubted         map[sim.Kind]int
	schedules       int // the budget
	newlyRacy       bool
	halted, shrinks bool
	incomplete      bool // some run had outcomes that no schedule reaches
}

var kinds = []sim.Kind{sim.Deadlock, sim.Leak, sim.Race, sim.Panic}

// Explore searches. If the user presses Stop, it does not return.
func Explore(main func(*sim.G), o Options) *Outcome {
	defer host.Goroutines.Route()()
	s := &searcher{
		Options: o, main: main, random: rand.New(rand.NewPCG(o.Seed, 0)), firstLook: earliestLook,
		schedules: cmp.Or(o.Schedules, DefaultSchedules),
		byOutput:  map[string]int{}, found: map[sim.Kind]*sim.Finding{}, doubted: map[sim.Kind]int{},
	}
	s.Racy = Sites{}
	s.Cost = cmp.Or(o.Cost, DefaultCost*max(1, min(s.schedules/DefaultSchedules, 1<<30)))
	if o.Only != nil {
		config, _ := sim.Replay(*o.Only)
		s.run(config)
	} else if s.Complete = s.exhaust(); !s.Complete {
		for s.goesOn(1) {
			s.run(sample(s.random, s.Racy, s.length, s.isCrowded(), !o.NoEarlyTimers))
		}
	}
	s.Interrupted, s.halted, s.shrinks = s.halted && !s.Complete, false, true
	for _, kind := range kinds {
		if f := s.found[kind]; f != nil {
			s.Findings = append(s.Findings, s.shrink(f))
		}
	}
	slices.SortStableFunc(s.Orders, func(a, b Order) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Stalled, b.Stalled)) })
	s.Unsteady = s.Unsteady || s.ordersDrift()
	s.Complete = s.Complete && !s.Unsteady
	return &s.Outcome
}

// ordersDrift reports whether what the runs have left in a notebook's variables changes one of the commonest outputs.
func (s *searcher) ordersDrift() bool {
	const most = 4
	if len(s.Outer) == 0 || len(s.Orders) < 2 || len(s.Uncontrolled) > 0 || s.Cut || s.first.Cost > s.Cost/100 {
		return false
	}
	return slices.ContainsFunc(s.Orders[:min(len(s.Orders), most)], func(o Order) bool { return s.replay(o.Schedule, 0).Output != o.Output })
}

// goesOn reports whether less than a share of the budget is spent.
func (s *searcher) goesOn(share float64) bool {
	return s.used() < share && !s.GaveUp && !s.halted && (!s.FirstOnly || len(s.found) == 0)
}

func (s *searcher) used() float64 {
	return max(float64(s.Outcome.Schedules)/float64(s.schedules), float64(s.spent)/float64(s.Cost))
}

func (s *searcher) execute(config sim.Config) *sim.Result {
	config.Patience = patience
	result := sim.Execute(s.main, config)
	s.spent += result.Cost
	spent := min(s.used(), 1)
	if s.shrinks {
		spent = 1
	}
	s.halted = s.halted || s.Progress != nil && !s.Progress(s.Outcome.Schedules, spent)
	return result
}

// run tries one more schedule, and keeps what it shows.
func (s *searcher) run(config sim.Config) *sim.Result {
	if s.first != nil {
		config.Limit, config.FirstLook, config.Names = s.limit, s.firstLook, s.isLarge()
	} else {
		config.Limit, config.Names = min(sim.RunLimit, s.Cost), true
	}
	result := s.execute(config)
	s.Outcome.Schedules++
	s.noteLimits(result)
	if s.first == nil {
		s.measure(result)
	}
	for _, f := range result.Findings {
		s.consider(f, result == s.first)
	}
	s.noteOrder(result)
	before := len(s.Racy)
	maps.Copy(s.Racy, result.Racy)
	s.newlyRacy = len(s.Racy) > before
	s.length = max(result.Length, (3*s.length+result.Length)/4)
	return result
}

// measure learns from the first run what to allow the rest.
func (s *searcher) measure(first *sim.Result) {
	const least = 1_000_000
	s.first, s.limit = first, least
	if !first.Cut || s.isCrowded() && !first.Endless {
		s.limit = min(max(4*first.Cost, least), sim.RunLimit)
	}
	if !first.Cut && !first.Endless {
		s.firstLook = max(s.firstLook, 2*first.Cost)
	}
	if s.Only == nil && len(first.Uncontrolled) == 0 && !s.isLarge() {
		again := s.replay(first.Schedule, 0)
		s.Unsteady = again.Output != first.Output || again.Length != first.Length
	}
}

func (s *searcher) isCrowded() bool { return s.first.Goroutines > 1000 }

// isLarge reports whether a run costs too much to be made a second time.
func (s *searcher) isLarge() bool { return s.first != nil && s.first.Cost > s.Cost/10 }

func (s *searcher) noteLimits(result *sim.Result) {
	s.Cut, s.GaveUp, s.Excused = s.Cut || result.Cut, s.GaveUp || result.GaveUp, cmp.Or(s.Excused, result.Excused)
	s.Uncontrolled, s.Outer = union(s.Uncontrolled, result.Uncontrolled), union(s.Outer, result.Outer)
	s.incomplete = s.incomplete || result.Cut || result.Endless || result.Partial || len(s.Uncontrolled) > 0
	if len(s.Uncontrolled) > 0 && s.Options.Schedules == 0 {
		s.schedules = realSchedules
	}
}

func union(all, more []string) []string {
	for _, name := range more {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

func (s *searcher) noteOrder(result *sim.Result) {
	if !result.Ended && (result.Cut || result.GaveUp || result.Endless) {
		return // it would have printed more
	}
	i, seen := s.byOutput[result.Output]
	if !seen {
		i, s.byOutput[result.Output] = len(s.Orders), len(s.Orders)
		s.Orders = append(s.Orders, Order{Output: result.Output, Schedule: result.Schedule, Stalled: result.Stalled})
	}
	order := &s.Orders[i]
	if order.Count++; slices.ContainsFunc(result.Findings, func(f *sim.Finding) bool { return s.found[f.Kind] != nil }) {
		order.Failed++
	}
	if len(result.Schedule.Moves) < len(order.Schedule.Moves) {
		order.Schedule = result.Schedule
	}
	order.Stalled = min(order.Stalled, result.Stalled)
}

func isSimpler(a, b *sim.Finding) bool {
	return cmp.Or(len(a.Schedule.Moves)-len(b.Schedule.Moves), cmp.Compare(a.Stalled, b.Stalled)) < 0
}

// consider keeps a finding, unless an earlier run or an unfair schedule may be to blame for it.
func (s *searcher) consider(f *sim.Finding, isFirstRun bool) {
	const mostDoubts = 8
	known := s.found[f.Kind]
	if known != nil && !isSimpler(f, known) || s.doubted[f.Kind] >= mostDoubts {
		return
	}
	switch {
	case isFirstRun || !f.Endless && (len(s.Uncontrolled) > 0 || known != nil || s.isLarge()):
	case s.replay(f.Schedule, 0).Find(f.Kind) == nil:
		if s.doubted[f.Kind]++; f.Endless {
			s.firstLook *= 4
		} else {
			s.Unsteady = true
		}
		return
	case known == nil && f.Kind != sim.Race && s.replay(s.first.Schedule, 0).Find(f.Kind) != nil:
		// The first schedule did not fail at first, and now it does.
		s.doubted[f.Kind], s.Unsteady = mostDoubts, true
		return
	}
	s.found[f.Kind] = f
}

func (s *searcher) replay(schedule sim.Schedule, firstLook int) *sim.Result {
	config, _ := sim.Replay(schedule)
	if config.FirstLook = firstLook; firstLook != 0 {
		config.Limit = s.limit
	}
	return s.execute(config)
}
