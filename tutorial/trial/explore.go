package trial

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/sim/search"
	"github.com/loopbook/loopbook/internal/trace"
)

// What one call of Explore may spend: so many schedules, or a part of the check's steps.
const (
	schedules    = 200
	shareOfSteps = 4
)

// Explore runs a program of goroutines on many schedules, as sched.Explore does, and
// returns the different outputs. A deadlock, a data race, a panic or a leak fails the
// check. So does a failure of tr in any of the program's goroutines, on any schedule.
//
// The program must make its state afresh each time. Time passes only while every
// goroutine waits, so the program can tell exactly how long an answer took.
func (tr *Trial) Explore(program func()) (outputs []string) {
	tr.needScheduler()
	steps, _ := Steps() // Try has read it already
	tr.mu.Lock()
	suspect := tr.suspect
	tr.mu.Unlock()
	var returned atomic.Bool
	main := func(g *sim.G) {
		began := g.Now()
		tr.mu.Lock()
		tr.began, tr.suspect = began, suspect
		tr.mu.Unlock()
		program()
		returned.Store(true)
	}
	found := search.Explore(main, search.Options{Schedules: schedules, Cost: steps / shareOfSteps, FirstOnly: true, NoEarlyTimers: true})
	tr.mu.Lock()
	tr.report.Schedules, tr.suspect = tr.report.Schedules+found.Schedules, suspect
	tr.mu.Unlock()

	if len(found.Findings) > 0 {
		tr.end(failureOf(slices.MinFunc(found.Findings, func(a, b *sim.Finding) int { return rank(a) - rank(b) }), main, steps))
	}
	if len(found.Orders) == 0 {
		_, _, at := replay(sim.Schedule{}, main, steps/shareOfSteps)
		tr.end(Failure{Kind: report.Endless, Problem: phrase.Text("Your answer was still running at the limit of a run, so the check gave up."), Detail: strings.TrimSpace(at.String() + "  " + strings.TrimSpace(at.Source))})
	}
	if !returned.Load() && found.Excused != nil { // an answer that never waits holds up every run
		tr.end(failureOf(found.Excused, main, steps))
	}
	if !returned.Load() {
		tr.Fail("Your answer did not return: it ended its goroutine, or the whole program.")
	}
	for _, order := range found.Orders {
		outputs = append(outputs, order.Output)
	}
	return outputs
}

// rank puts first what explains the rest, and last what needs the program's end to be put off.
func rank(f *sim.Finding) int {
	kinds := []sim.Kind{sim.Race, sim.Deadlock, sim.Panic, sim.Leak}
	if f.Schedule.Lingers {
		return len(kinds) + slices.Index(kinds, f.Kind)
	}
	return slices.Index(kinds, f.Kind)
}

func (tr *Trial) needScheduler() {
	if !host.Present() {
		tr.Fail("Goroutines can be checked only in a notebook.")
	}
}

func failureOf(f *sim.Finding, main func(*sim.G), limit int) (failure Failure) {
	isOwn := false
	if f.Crash != nil {
		failure, isOwn = f.Crash.Value.(Failure)
	}
	if !isOwn {
		// A report's advice is left out: it may be what the answer already does.
		account := search.Explain(f)
		failure.Problem, failure.How = account.Headline, strings.Join(account.How, " ")
		_, failure.Detail, _ = strings.Cut(search.Account{Headline: account.Headline, Facts: account.Facts}.String(), "\n")
		failure.Kind = map[sim.Kind]string{sim.Race: report.Raced, sim.Deadlock: report.Deadlocked, sim.Panic: report.Panicked, sim.Leak: report.Leaked}[f.Kind]
	}
	// An answer that keeps state may not fail in the same way again.
	if again, recording, _ := replay(f.Schedule, main, limit); again.Find(f.Kind) != nil {
		failure.Run = recording
	}
	return failure
}

// replay also returns the line at which the last step ended.
func replay(s sim.Schedule, main func(*sim.G), limit int) (*sim.Result, *trace.Trace, host.Position) {
	defer host.Goroutines.Route()()
	config, replayer := sim.Replay(s)
	f := &follower{Replayer: replayer}
	config.Strategy, config.Trace, config.Limit, config.Patience = f, new(trace.Trace), limit, time.Second
	result := sim.Execute(main, config)
	return result, config.Trace, f.at
}

type follower struct {
	*sim.Replayer
	at host.Position
}

func (f *follower) Next(r *sim.Run) *sim.G {
	if at := r.Last().Pos; at.Line != 0 {
		f.at = at
	}
	return f.Replayer.Next(r)
}

// endRun fails one schedule, as a crash that no answer can recover.
func (tr *Trial) endRun(g *sim.G, f Failure) {
	tr.mu.Lock()
	f.Cause = tr.suspect
	tr.mu.Unlock()
	g.Crash(&sim.Crash{Value: f, Message: phrase.Text("the check has found a mistake")})
}

func explored() *sim.G {
	g := sim.Current()
	if g == nil {
		panic("trial: this call belongs inside the program that is given to Explore")
	}
	return g
}

// Elapsed returns how long the program of [Trial.Explore] has run.
func (tr *Trial) Elapsed() time.Duration {
	now := explored().Now()
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return now.Sub(tr.began)
}

// The scheduler sees what a cell does, but not what compiled code does. So the
// course's checks, which are compiled, use the methods below.

// Sleep is time.Sleep, inside [Trial.Explore].
func (tr *Trial) Sleep(d time.Duration) { explored().Sleep(d) }

// WithTimeout is context.WithTimeout of the background, inside [Trial.Explore].
func (tr *Trial) WithTimeout(d time.Duration) (context.Context, context.CancelFunc) {
	g := explored()
	deadline := g.Now().Add(d)
	ctx, cancel := g.WithCancel(context.Background(), &deadline, nil)
	return ctx, func() { cancel(nil) }
}

// Name gives a mutex the name by which cards and pictures call it, inside [Trial.Explore].
func (tr *Trial) Name(mu *sync.Mutex, name string) { explored().NameObject(unsafe.Pointer(mu), name) }

// Together runs each job on a goroutine with the given name, and waits for them all, inside [Trial.Explore].
func (tr *Trial) Together(name string, jobs ...func()) {
	g, left := explored(), 0
	var wg sync.WaitGroup
	count := func(*sync.WaitGroup) int { return left }
	g.Add(&wg, len(jobs), count)
	left = len(jobs)
	for _, job := range jobs {
		g.Go(name, func(g *sim.G) {
			job()
			g.Add(&wg, -1, count)
			left--
		})
	}
	g.Wait(&wg, count)
}
