package sim

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

// A Result is what a run came to.
type Result struct {
	Output     string // on stdout, until the program ended
	Schedule   Schedule
	Findings   []*Finding // at most one of each kind
	Cost       int
	Steps      []Step
	Goroutines int
	Length     int                     // in steps
	Racy       map[*host.Position]bool // the places of all its races

	Abandoned    bool          // by the strategy
	Cut          bool          // at its limit
	GaveUp       bool          // on a real wait
	Endless      bool          // it was ended because it never would have
	Ended        bool          // the program did, by the return of main, an exit or a crash
	Stalled      time.Duration // for which ready goroutines had been held up by then
	Excused      *Finding      // a panic that only a very slow machine would see
	Partial      bool          // something had more outcomes than a strategy was offered
	Outer        []string      // the package-level variables that it wrote
	Uncontrolled []string      // the library's functions by which it used something real, and "" for what has no name
}

// A Kind is a kind of bug.
type Kind string

// The kinds of bug.
const (
	Deadlock Kind = "deadlock"
	Leak     Kind = "leak"
	Race     Kind = "race"
	Panic    Kind = "panic"
)

// A Finding is the facts of a bug.
type Finding struct {
	Kind       Kind
	Schedule   Schedule
	Stalled    time.Duration // for which ready goroutines had been held up while time passed
	Stuck      []Stuck       // of a deadlock or a leak
	Endless    bool          // the run would never have come to rest
	Elapsed    time.Duration
	Race       [2]Racer // the earlier access first
	Crash      *Crash
	Culprit    Who         // who crashed
	Departures []Departure // the schedule's moves, if whoever found it has noted them
}

// A Departure is a [Move] as the program sees it.
type Departure struct {
	Usual      Who // who would have been next, or who made the choice
	Op         Op  // what that one was to do
	Next       trace.TaskRef
	Interrupts bool // Usual was running
	Choice     ChoiceKind
	Value      int // a case, from 1, or a number
}

// A Who is a goroutine, at a line.
type Who struct {
	trace.TaskRef
	Pos, Spawned host.Position
}

// A Stuck is a goroutine that never ends. Its Wait is zero if it keeps running.
type Stuck struct {
	Who
	Wait trace.Wait
}

// A Racer is one side of a data race.
type Racer struct {
	Who
	What           string
	Verb           Verb
	Writes, Atomic bool
}

// A Crash is a panic, a fatal error or an exit with a status other than 0.
type Crash struct {
	Value     any // of a panic
	Message   string
	Traceback string
	Cost      int  // of unwinding its stack
	IsRuntime bool // Go raised it, and not the program
}

// LongStall is the time for which a program may assume that no ready goroutine is
// held up. A panic of its own that needs more is a watchdog's, and no bug.
const LongStall = time.Second

// AbsurdStall is the same for a race, or a panic of Go's own. A timer of an hour is a way to say "never".
const AbsurdStall = 30 * time.Minute

// Find returns the finding of a kind, or nil.
func (r *Result) Find(kind Kind) *Finding {
	if i := slices.IndexFunc(r.Findings, func(f *Finding) bool { return f.Kind == kind }); i >= 0 {
		return r.Findings[i]
	}
	return nil
}

func (g *G) ref() trace.TaskRef {
	return trace.TaskRef{ID: g.ID, Name: g.Name, Finished: g.state == finished}
}

func (g *G) who() Who { return Who{g.ref(), g.Pos, g.Spawned} }

// finding begins one. What happens after the program's end could have happened
// before it, had the end been slow in coming, and so its schedule lingers.
func (r *Run) finding(kind Kind) *Finding {
	s := r.result.Schedule
	s.Moves, s.Lingers = slices.Clone(s.Moves), r.finisher != nil && (kind == Race || kind == Panic)
	return &Finding{Kind: kind, Schedule: s, Stalled: r.stalled, Elapsed: r.now}
}

func (r *Run) raced(old, latest access) {
	if r.strangers || r.stalled >= AbsurdStall || r.finisher != nil && r.stalled >= LongStall && r.now > r.endedAt {
		return
	}
	if r.result.Racy == nil {
		r.result.Racy = map[*host.Position]bool{}
	}
	r.result.Racy[old.site.At], r.result.Racy[latest.site.At] = true, true
	if r.result.Find(Race) != nil {
		return
	}
	f := r.finding(Race)
	for i, a := range []access{old, latest} {
		f.Race[i] = Racer{r.all[a.g].who(), cmp.Or(a.site.What, old.site.What, latest.site.What), a.site.Verb, a.writes, a.atomic}
		if f.Race[i].Pos = f.Race[i].Spawned; a.site.At != nil {
			f.Race[i].Pos = *a.site.At
		}
	}
	r.result.Findings = append(r.result.Findings, f)
	r.recordRace(f)
}

func (r *Run) crashed(g *G, crash *Crash) {
	if _, ok := crash.Value.(runtime.Error); ok || strings.HasPrefix(crash.Message, "panic: sync: ") {
		crash.IsRuntime = true
	}
	f := r.finding(Panic)
	f.Crash, f.Culprit = crash, g.who()
	switch {
	case r.result.Find(Panic) != nil || r.exited && r.result.Excused != nil:
	case r.stalled >= LongStall && r.finisher != nil && r.now > r.endedAt:
	case r.stalled >= LongStall && !crash.IsRuntime || r.stalled >= AbsurdStall:
		r.result.Excused = f
	default:
		r.result.Findings = append(r.result.Findings, f)
	}
}

// conclude judges those who are left, once they have all said where they stand.
func (r *Run) conclude(stopped bool) {
	r.mu.Lock()
	defer r.leave()
	result := &r.result
	result.Output, result.Length, result.Schedule.Lingers = string(r.output), r.steps, r.Lingers
	if result.Ended = r.finisher != nil; !result.Ended {
		result.Stalled = r.stalled
	}
	result.Goroutines = len(r.all) - 1
	f := r.finding(Deadlock)
	if r.finisher != nil {
		f.Kind, f.Stalled = Leak, result.Stalled
	}
	for _, g := range r.all[1:] {
		if g.state != finished && !g.isHelper {
			stuck := Stuck{Who: g.who()}
			if g.wait != nil && (!result.Endless || g.blockedAt < result.Cost/2) {
				stuck.Wait = g.wait()
			}
			f.Stuck = append(f.Stuck, stuck)
		}
	}
	if result.Abandoned || result.GaveUp || result.Cut || r.exited || f.Stuck == nil {
		f = nil
	} else {
		f.Endless, result.Findings = result.Endless, append(result.Findings, f)
	}
	r.recordConclusion(f, stopped)
}
