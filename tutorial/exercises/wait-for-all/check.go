// Package waitforall checks the exercise wait-for-all.
package waitforall

import (
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants every job run once, all at the same time, and waited for.
func Check(tr *trial.Trial, runAll func(jobs []func())) {
	const s = time.Second
	for _, lengths := range [][]time.Duration{{s, 2 * s}, {time.Hour, s}, {s, 3 * s, 2 * s}, {0, 0}, {s}, {}} {
		tr.Case("jobs that take %v", lengths)
		tr.Explore(func() {
			calls := tr.NewCalls("jobs[%d]", len(lengths))
			var jobs []func()
			for i, length := range lengths {
				jobs = append(jobs, func() { calls.Make(i, length) })
			}
			runAll(jobs)
			calls.WantAllAtOnce()
		})
	}
}
