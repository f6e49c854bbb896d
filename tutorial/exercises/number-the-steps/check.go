// Package numberthesteps checks the exercise number-the-steps.
package numberthesteps

import (
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants steps[i] called with i+1 on every schedule, and all at the same time.
func Check(tr *trial.Trial, runSteps func(steps []func(id int))) {
	const s = time.Second
	for _, lengths := range [][]time.Duration{{s, s}, {3 * s, s, time.Hour}, {s}, {}} {
		tr.Case("steps that take %v", lengths)
		tr.Explore(func() {
			calls, ids := tr.NewCalls("steps[%d]", len(lengths)), make([]int, len(lengths))
			var steps []func(int)
			var wanted []int
			for i, length := range lengths {
				wanted = append(wanted, i+1)
				steps = append(steps, func(id int) {
					ids[i] = id
					calls.Make(i, length)
				})
			}
			runSteps(steps)
			calls.WantAllAtOnce()
			tr.Equal("the IDs that the steps were given", ids, wanted)
		})
	}
}
