// Package replayorrun checks the exercise replay-or-run.
package replayorrun

import (
	"maps"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants a checkpoint replayed, and any other step run once and saved if it succeeds.
func Check(tr *trial.Trial, replayOrRun func(saved map[int]int, id int, run func() (int, error)) (int, error)) {
	for _, before := range []map[int]int{{}, {1: 42}, {1: 0}, {2: 7, 3: -5}, {1: 7, 40: 9}} {
		for _, id := range []int{1, 2, 3, 40} {
			for _, step := range []struct {
				result int
				err    error
			}{{7, nil}, {0, nil}, {-1, nil}, {0, trial.ErrOutOfOrder}, {13, trial.ErrOutOfOrder}} {
				tr.Case("the checkpoints `%v`, and step %d, whose `run` returns `(%d, %v)`", before, id, step.result, step.err)
				saved, runs := maps.Clone(before), 0
				checkpoint, replayed := before[id]
				got, err := replayOrRun(saved, id, func() (int, error) {
					if replayed {
						tr.Fail("The step has a checkpoint, with the result %d, and was run again.", checkpoint)
					}
					if runs++; runs > 1 {
						tr.Fail("The step was run twice.")
					}
					tr.Equal("the checkpoints while the step was still running", saved, before)
					return step.result, step.err
				})

				want := maps.Clone(before)
				switch {
				case !replayed && runs == 0:
					tr.Fail("The step has no checkpoint, and was not run.")
				case !replayed && step.err != nil:
					tr.Reported(err, step.err)
				default:
					if !replayed {
						want[id] = step.result
					}
					tr.Equal("the result", got, want[id])
					tr.Equal("the error", err, nil)
				}
				tr.Equal("the checkpoints afterwards", saved, want)
			}
		}
	}
}
