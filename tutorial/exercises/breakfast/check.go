// Package breakfast checks the exercise breakfast.
package breakfast

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

var foods = []string{"coffee", "eggs", "bread"}

// Check wants the three made together, and a failure of any one reported.
func Check(tr *trial.Trial, breakfast func(t *loop.Task, coffee, eggs, bread loop.Coro) error) {
	// serve also returns the foods that were ready when breakfast returned.
	serve := func(waits []time.Duration, broken string) (run trial.Outcome, ready []string) {
		d := tr.NewDiary()
		var jobs []loop.Coro
		for i, food := range foods {
			var err error
			if food == broken {
				err = trial.ErrOutOfOrder
			}
			jobs = append(jobs, d.Job(food, waits[i], err))
		}
		run = tr.Run(func(t *loop.Task) error {
			err := breakfast(t, jobs[0], jobs[1], jobs[2])
			ready = slices.DeleteFunc(slices.Clone(foods), func(food string) bool { return !d.Has(food + " ends") })
			return err
		})
		return run, ready
	}

	uneven := []time.Duration{1234567 * time.Microsecond, time.Second, time.Millisecond}
	for _, waits := range append(trial.Latencies(3), uneven) {
		tr.Case("coffee, eggs and bread that take %v", waits)
		run, ready := serve(waits, "")
		tr.Equal("what was ready when `breakfast` returned", ready, foods)
		if run.Elapsed == waits[0]+waits[1]+waits[2] {
			tr.Fail("Breakfast took %v, as long as the three waits in a row. Together they take %v.", run.Elapsed, slices.Max(waits))
		}
		tr.Equal("how long breakfast took", run.Elapsed, slices.Max(waits))
		tr.Equal("the error", run.Err, nil)
	}
	for _, broken := range foods {
		for _, waits := range trial.Latencies(3) {
			tr.Case("coffee, eggs and bread that take %v, with an error from the %s", waits, broken)
			run, _ := serve(waits, broken)
			tr.Reported(run.Err, trial.ErrOutOfOrder)
		}
	}
}
