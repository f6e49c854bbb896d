// Package both checks the exercise both.
package both

import (
	"slices"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check gets what the learner's cell hands to tutorial.Check. The first failure ends it.
func Check(tr *trial.Trial, both func(t *loop.Task, a, b loop.Coro) error) {
	for _, waits := range trial.Latencies(2) {
		tr.Case("jobs that take %v", waits)
		diary := tr.NewDiary()
		a, b := diary.Job("a", waits[0], nil), diary.Job("b", waits[1], nil)
		run := tr.Run(func(t *loop.Task) error { return both(t, a, b) })
		tr.Equal("whether both jobs ended", diary.Has("a ends") && diary.Has("b ends"), true)
		tr.Suspect(run.Elapsed == waits[0]+waits[1], "The jobs run one after the other.")
		tr.Equal("how long it took", run.Elapsed, slices.Max(waits))
		tr.Equal("the error", run.Err, nil)
	}

	works := loop.Sleep(0)
	fails := func(*loop.Task) error { return trial.ErrOutOfOrder }
	tr.Case("a first job that fails")
	tr.Reported(tr.Run(func(t *loop.Task) error { return both(t, fails, works) }).Err, trial.ErrOutOfOrder)
	tr.Case("a second job that fails")
	tr.Reported(tr.Run(func(t *loop.Task) error { return both(t, works, fails) }).Err, trial.ErrOutOfOrder)
}
