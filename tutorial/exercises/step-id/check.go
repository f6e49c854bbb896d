// Package stepid checks the exercise step-id.
package stepid

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type numbered = func(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro

// Check wants IDs in the order in which the steps start, and a step that still
// connects, then works, and reports a failure of either.
func Check(tr *trial.Trial, numberedStep numbered) {
	for _, waits := range trial.Latencies(3) {
		checkIDs(tr, numberedStep, waits)
	}

	tr.Case("one step")
	run, happened := runOne(tr, numberedStep, nil, nil)
	tr.Equal("what had happened when the step returned", happened, []string{"connect starts", "connect ends", "work starts", "work ends"})
	tr.Equal("the error", run.Err, nil)

	tr.Case("a connection that fails")
	run, happened = runOne(tr, numberedStep, trial.ErrOutOfOrder, nil)
	tr.Equal("what had happened when the step returned", happened, []string{"connect starts", "connect ends"})
	tr.Reported(run.Err, trial.ErrOutOfOrder)

	tr.Case("work that fails")
	run, _ = runOne(tr, numberedStep, nil, trial.ErrOutOfOrder)
	tr.Reported(run.Err, trial.ErrOutOfOrder)
}

func checkIDs(tr *trial.Trial, numberedStep numbered, waits []time.Duration) {
	const first = 11
	tr.Case("three gathered steps that connect in %v, when the next ID is %d", waits, first)
	d := tr.NewDiary()
	next, takenLate := first, false
	ids, steps := make([]int, len(waits)), make([]loop.Coro, len(waits))
	// Built backwards, to tell an ID taken at the start from one taken when building.
	for i := range slices.Backward(steps) {
		connect := fmt.Sprint("connect ", i+1)
		nextID := func() int {
			takenLate = takenLate || d.Has(connect+" ends")
			next++
			return next - 1
		}
		steps[i] = numberedStep(nextID, d.Job(connect, waits[i], nil), func(id int) loop.Coro {
			return func(*loop.Task) error { ids[i] = id; return nil }
		})
	}
	if next > first {
		tr.Fail("`nextID` was called when the step was built, before it had started. Steps may be built in another order than they run in.")
	}
	tr.Equal("the error", tr.Run(loop.Gather(steps...)).Err, nil)
	tr.Equal("how often `nextID` was called", next-first, len(steps))
	if i := slices.Index(ids, 0); i >= 0 {
		tr.Fail("Step %d returned, and its work had not run with an ID from `nextID`.", i+1)
	}
	want := []int{first, first + 1, first + 2}
	tr.Suspect(takenLate && !slices.Equal(ids, want) && slices.Equal(slices.Sorted(slices.Values(ids)), want),
		"The ID is taken after the await of `connect`, so the fastest connection gets the first ID, whichever step it belongs to.")
	tr.Equal("the IDs of the first, second and third step", ids, want)
}

func runOne(tr *trial.Trial, numberedStep numbered, connectErr, workErr error) (run trial.Outcome, happened []string) {
	d := tr.NewDiary()
	work := func(int) loop.Coro { return d.Job("work", time.Second, workErr) }
	step := numberedStep(func() int { return 1 }, d.Job("connect", time.Second, connectErr), work)
	run = tr.Run(func(t *loop.Task) error {
		defer func() { happened = d.Entries() }()
		return t.Await(step)
	})
	return run, happened
}
