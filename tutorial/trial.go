package tutorial

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/loop"
)

// budget bounds one whole check. A good answer does not wait at all, because its
// sleeps pass on the virtual clock.
var budget = host.Budget{Steps: 10_000_000, Wait: 3 * time.Second}

// A Trial is one run of an exercise's check, which ends at the first failure.
// Call Run, Equal and Fail from the check itself, not from a task that it runs.
type Trial struct {
	printed func() string

	mu            sync.Mutex // an answer that ran out of time may still be ending
	cases         int
	input         string
	misconception string
	failure       *verdict
}

// An Outcome is what [Trial.Run] saw.
type Outcome struct {
	Lines   []string      // what was printed
	Elapsed time.Duration // on the virtual clock
	Err     error         // what the coroutine returned
}

// checkEnded is the panic that leaves a check at its first failure.
type checkEnded struct{}

// Case names the input that is tried next, for the learner to read if it fails.
func (tr *Trial) Case(format string, args ...any) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.cases++
	tr.input, tr.misconception = fmt.Sprintf(format, args...), ""
}

// Suspect notes what the learner probably believes, if symptom holds. It is
// shown only if the current case then fails. The first suspicion wins.
func (tr *Trial) Suspect(symptom bool, misconception string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if symptom && tr.misconception == "" {
		tr.misconception = misconception
	}
}

// Equal fails the check unless got equals want, and shows the two side by side.
// An error equals any error that it wraps.
func (tr *Trial) Equal(what string, got, want any) {
	if sameValue(got, want) {
		return
	}
	v := tr.failed("Look at %s.", what)
	v.contrast("Got", got, "Wanted", want)
	tr.end(v)
}

// Fail fails the check.
func (tr *Trial) Fail(format string, args ...any) { tr.end(tr.failed(format, args...)) }

// Run runs main on a fresh loop with a virtual clock. A deadlock, or a panic in
// any task, fails the check.
func (tr *Trial) Run(main loop.Coro) Outcome {
	var out Outcome
	var unhandled error
	before := len(tr.printed())
	out.Err = loop.Run(func(t *loop.Task) error {
		err := t.Await(main)
		out.Elapsed = t.Loop().Now()
		return err
	}, loop.VirtualClock(), loop.SlowAfter(0), loop.OnWarning(func(_ string, err error) { unhandled = errors.Join(unhandled, err) }))
	for line := range strings.Lines(tr.printed()[before:]) {
		out.Lines = append(out.Lines, strings.TrimRight(line, "\r\n"))
	}

	if panicked, ok := errors.AsType[*loop.PanicError](errors.Join(out.Err, unhandled)); ok {
		tr.end(tr.crashed("A task panicked.", panicked))
	}
	if errors.Is(out.Err, loop.ErrDeadlock) {
		tr.end(tr.crashed("Your answer deadlocked: every task is waiting, and nothing is left to wake one.", out.Err))
	}
	return out
}

// failed begins a verdict on the current case.
func (tr *Trial) failed(format string, args ...any) verdict {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	problem := fmt.Sprintf(format, args...)
	if tr.input == "" {
		return failed("%s", problem)
	}
	return failed("Tried %s. %s", tr.input, problem)
}

func (tr *Trial) crashed(problem string, cause error) verdict {
	v := tr.failed("%s", problem)
	v.listing(firstLines(cause.Error()))
	return v
}

func (tr *Trial) end(v verdict) {
	tr.record(v)
	panic(checkEnded{})
}

func (tr *Trial) record(v verdict) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.failure != nil {
		return
	}
	if tr.misconception != "" {
		v.say("Likely cause: %s", tr.misconception)
	}
	tr.failure = &v
}

// try runs check, muted and on a budget.
func try(check func(*Trial)) verdict {
	printed, restore, err := overhear()
	if err != nil {
		return failed("The check could not start: %s.", quoted(err))
	}
	defer restore()

	tr := &Trial{printed: printed}
	err = host.Steps.Spend(budget, func(context.Context) {
		defer func() {
			// Any other panic is the answer's, and the host reports it with its line.
			if tr.hasFailed() {
				_ = recover()
			}
		}()
		check(tr)
	})
	if overrun, ok := errors.AsType[*host.Overrun](err); ok {
		v := tr.failed("Your answer was %v, so the check gave up.", overrun)
		if overrun.At.Source != "" {
			v.listing(strings.TrimSpace(overrun.At.Source))
		}
		tr.record(v)
	} else if err != nil {
		tr.record(tr.crashed("Your answer did not return.", err))
	}
	return tr.verdict()
}

func (tr *Trial) hasFailed() bool {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.failure != nil
}

func (tr *Trial) verdict() verdict {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	switch {
	case tr.failure != nil:
		v := *tr.failure
		if text := tr.printed(); text != "" {
			v.folded("Printed during the check", firstLines(text))
		}
		return v
	case tr.cases > 1:
		return passed("Right in all %d cases.", tr.cases)
	}
	return passed("That is right.")
}

// firstLines cuts text down to what fits on a card.
func firstLines(text string) string {
	const mostLines, mostRunes = 30, 3000
	lines := strings.SplitN(strings.TrimRight(text, "\n"), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "…"
	}
	kept := []rune(strings.Join(lines, "\n"))
	if len(kept) > mostRunes {
		kept = append(kept[:mostRunes], '…')
	}
	return string(kept)
}
