// Package readyqueue checks the exercise ready-queue.
package readyqueue

import (
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants turns first in, first out, until every task has finished.
func Check(tr *trial.Trial, takeTurns func(queue []func() (more bool))) {
	for _, needs := range [][]int{{2, 2}, {3, 1, 2}, {1, 1, 4, 2}, {3}, {1}, {}, {2, 1, 3, 1, 1, 4, 2, 2, 5, 1, 3, 2}, {1200, 2, 30}} {
		tr.Case("tasks A, B, … that need %v turns", needs)
		var got []string
		var queue []func() bool
		for i, need := range needs {
			taken := 0
			queue = append(queue, func() bool {
				if taken++; taken > need {
					tr.Fail("Task %c returned false from turn %d, and was given another turn.", 'A'+i, need)
				}
				got = append(got, turn(i, taken))
				return taken < need
			})
		}
		takeTurns(queue)

		var want []string
		for round := 1; len(needs) > 0 && round <= slices.Max(needs); round++ {
			for i, need := range needs {
				if round <= need {
					want = append(want, turn(i, round))
				}
			}
		}
		tr.Equal("the order of the turns", got, want)
	}
}

func turn(task, number int) string { return fmt.Sprintf("%c%d", 'A'+task, number) }
