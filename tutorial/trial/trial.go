// Package trial is what an exercise's check is written with.
//
// A check names a case, runs the learner's answer, and says what it expected:
//
//	tr.Case("jobs that take %v", waits)
//	run := tr.Run(func(t *loop.Task) error { return both(t, a, b) })
//	tr.Equal("how long it took", run.Elapsed, slices.Max(waits))
//
// It judges behaviour, so it hands the answer things that record what is done
// with them, such as the jobs of a [Diary].
package trial

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
)

// A Trial is one run of an exercise's check, which ends at the first failure.
// A task or a func that the check gave to the answer may fail it too.
type Trial struct {
	printed func() string

	mu      sync.Mutex // an answer that overran its budget may still be ending
	report  Report
	input   string
	suspect string
	stores  []*durable.Store
	began   time.Time // of the run that is being explored
}

// An Outcome is what [Trial.Run] saw.
type Outcome struct {
	Lines   []string      // what was printed
	Elapsed time.Duration // on the virtual clock
	Err     error         // what the coroutine returned
}

// errCheckEnded is the panic that leaves a check at its first failure.
var errCheckEnded = errors.New("the check has ended")

// Case names the input that is tried next, for the learner to read if it fails.
func (tr *Trial) Case(format string, args ...any) {
	input := phrase.Say(format, args...)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.report.Cases++
	tr.input, tr.suspect = input, ""
}

// CaseOf is [Trial.Case] for a description that is no format, such as one from a table of cases.
func (tr *Trial) CaseOf(description string) { tr.Case("%s", phrase.Text(description)) }

// Suspect notes a cause, to be shown as the likely one if the current case then
// fails. The first suspicion wins. A learner believes it, so symptom must be
// evidence of that very cause, and not something that other mistakes share.
func (tr *Trial) Suspect(symptom bool, misconception string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if symptom && tr.suspect == "" {
		tr.suspect = misconception
	}
}

// Remark notes something that is worth knowing and is no mistake. It is shown,
// once, if the answer passes.
func (tr *Trial) Remark(format string, args ...any) {
	remark := phrase.Say(format, args...)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if !slices.Contains(tr.report.Remarks, remark) {
		tr.report.Remarks = append(tr.report.Remarks, remark)
	}
}

// Equal fails the check unless got equals want, and shows the two side by side.
// An error equals any error that it wraps.
func (tr *Trial) Equal(what string, got, want any) {
	if difference := Compare(got, want); difference != nil {
		tr.end(Failure{Kind: report.Unequal, Words: what, Problem: phrase.Say("Look at %s.", phrase.Text(what)), Difference: difference})
	}
}

// Reported fails the check if got, the answer's error, is nil although the
// answer met failure. An error that does not wrap failure earns a remark.
func (tr *Trial) Reported(got, failure error) {
	switch {
	case got == nil:
		tr.end(Failure{Kind: report.LostError, Problem: phrase.Say("Your answer returned no error, so `%v` was lost.", failure)})
	case errors.Is(got, failure):
	case strings.Contains(got.Error(), failure.Error()):
		tr.Remark("Your error keeps only the text of the one that caused it. Wrapped by `fmt.Errorf` with `%%w`, that one can still be found by `errors.Is`.")
	default:
		tr.Remark("Your error does not say what caused it. `fmt.Errorf` with `%%w` adds your words and keeps the cause.")
	}
}

// Fail fails the check.
func (tr *Trial) Fail(format string, args ...any) {
	tr.end(Failure{Kind: report.Refused, Words: format, Problem: phrase.Say(format, args...)})
}

// Run runs main on a fresh loop with a virtual clock. A deadlock, or a panic in
// any task, fails the check.
func (tr *Trial) Run(main loop.Coro) Outcome { return tr.RunWith(main) }

// RunWith is Run with more options for the loop, such as loop.Observe.
func (tr *Trial) RunWith(main loop.Coro, opts ...loop.Option) Outcome {
	var out Outcome
	var unhandled error
	before := len(tr.printed())
	l := loop.New(append([]loop.Option{
		loop.VirtualClock(), loop.SlowAfter(0), loop.WithValue(tr, true),
		loop.OnWarning(func(_ string, err error) {
			if !errors.Is(err, errCheckEnded) {
				unhandled = errors.Join(unhandled, err)
			}
		}),
	}, opts...)...)
	out.Err = l.RunUntilComplete(loop.Named("main", func(t *loop.Task) error {
		err := t.Await(main)
		out.Elapsed = l.Now()
		return err
	}))
	tr.close(l)
	tr.endIfFailed()
	for line := range strings.Lines(tr.printed()[before:]) {
		out.Lines = append(out.Lines, strings.TrimRight(line, "\r\n"))
	}

	if panicked, ok := errors.AsType[*loop.PanicError](errors.Join(out.Err, unhandled)); ok {
		tr.end(Failure{Kind: report.Panicked, Problem: phrase.Text("A task panicked."), Detail: panicked.Error()})
	}
	if errors.Is(out.Err, loop.ErrDeadlock) {
		tr.end(Failure{Kind: report.Deadlocked, Problem: phrase.Text("Your answer deadlocked: every task is waiting, and nothing is left to wake one."), Detail: out.Err.Error()})
	}
	return out
}

// close cancels the tasks that are left. That is the check's doing, so what they
// find wrong meanwhile is not held against the answer.
func (tr *Trial) close(l *loop.EventLoop) {
	tr.mu.Lock()
	failure := tr.report.Failure
	tr.mu.Unlock()
	_ = l.Close() // it is not running
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.report.Failure = failure
}

// NewStore returns an empty store of checkpoints, which lasts until the check ends.
func (tr *Trial) NewStore() *durable.Store {
	store, err := durable.Open(":memory:")
	if err != nil {
		tr.Fail("The check could not open its store: %v", err)
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.stores = append(tr.stores, store)
	return store
}

func (tr *Trial) end(f Failure) {
	if g := sim.Current(); g != nil {
		tr.endRun(g, f)
	}
	tr.record(f)
	panic(errCheckEnded)
}

// endIfFailed ends a check whose failure a loop, or the answer, has recovered.
func (tr *Trial) endIfFailed() {
	if tr.hasFailed() {
		panic(errCheckEnded)
	}
}

func (tr *Trial) record(f Failure) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.report.Failure == nil {
		f.Input, f.Cause = tr.input, cmp.Or(f.Cause, tr.suspect)
		tr.report.Failure = &f
	}
}

func (tr *Trial) hasFailed() bool {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.report.Failure != nil
}
