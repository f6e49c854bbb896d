// Package awaittoyield checks the exercise await-to-yield.
package awaittoyield

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type child = func(waiter *toy.Task) *toy.Task

// Check wants heat, steep and pour in turn, while other tasks go on.
func Check(tr *trial.Trial, brew func(self *toy.Task, yield func(*toy.Task) bool, heat, steep child, pour func())) {
	for _, pauses := range [][]int{{3, 2}, {0, 0}, {1, 5}, {40, 30}} {
		tr.Case("heating and steeping that pause %v times", pauses)
		tr.RunToy(func(run *trial.Toy, self *toy.Task, yield func(*toy.Task) bool) {
			steep := func(waiter *toy.Task) *toy.Task {
				if !run.Has("heat ends") {
					tr.Remark("You build `steep` before `heat` has ended. That is harmless here, but a `toy.Sleep` counts its time from when it is built.")
				}
				return run.Job("steep", pauses[1])(waiter)
			}
			brew(self, yield, run.Job("heat", pauses[0]), steep, func() { run.Note("pour") })
			tr.Equal("what had happened when `brew` returned", run.Entries(), []string{"heat starts", "heat ends", "steep starts", "steep ends", "pour"})
		})
	}
}
