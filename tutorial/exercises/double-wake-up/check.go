// Package doublewakeup checks the exercise double-wake-up.
package doublewakeup

import (
	"slices"

	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type child = func(waiter *toy.Task) *toy.Task

// Check wants the children run together, in any order, and all of them ended at
// the return. RunToy sees to it that no wake-up is left over.
func Check(tr *trial.Trial, gather func(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []child)) {
	const long = 10 // pauses enough for all the others to start meanwhile
	for _, pauses := range [][]int{{10, 20}, {30, 10, 20}, {10, 10}, {10}, {0, 0, 0}, {0, 5, 0}, {15, 60, 15, 15, 16, 40, 15}, {}} {
		switch len(pauses) {
		case 0:
			tr.Case("no children at all")
		case 1:
			tr.Case("one child, A, that pauses %d times", pauses[0])
		default:
			tr.Case("%d children A, B, … that pause %v times", len(pauses), pauses)
		}
		tr.RunToy(func(run *trial.Toy, self *toy.Task, yield func(*toy.Task) bool) {
			var names []string
			var children []child
			for i, n := range pauses {
				names = append(names, string(rune('A'+i)))
				children = append(children, run.Job(names[i], n))
			}
			gather(run.Loop, self, yield, children)

			ended := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !run.Has(name + " ends") })
			tr.Equal("which children had ended when `gather` returned", ended, names)
			happened := run.Entries()
			for i, first := range names {
				for _, second := range names {
					if pauses[i] >= long && slices.Index(happened, first+" ends") < slices.Index(happened, second+" starts") {
						tr.Fail("The children did not run together: `%s` started only after `%s` had ended.", second, first)
					}
				}
			}
		})
	}
}
