// Package buildawait checks the exercise build-await.
package buildawait

import (
	"strings"

	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type (
	yieldFunc = func(*toy.Task) bool
	job       = func(self *toy.Task, yield yieldFunc) (int, error)
)

// Check wants the job run as a task of its own while the caller pauses, and its
// value or its error returned.
func Check(tr *trial.Trial, await func(self *toy.Task, yield yieldFunc, job job) (int, error)) {
	// awaitJob has the task caller await one job, and judges what comes back.
	awaitJob := func(run *trial.Toy, caller *toy.Task, yield yieldFunc, name string, pauses, value int, failure error) {
		got, err := await(caller, yield, func(self *toy.Task, yield yieldFunc) (int, error) {
			if self == caller {
				tr.Fail("The job was given the caller's own task as its `self`. Here it must run as a child task, with that task's `self` and `yield`.")
			}
			run.Work(name, pauses, self, yield)
			return value, failure
		})
		switch {
		case !run.Has(name + " starts"):
			tr.Fail("`await` returned, and the job had not started.")
		case !run.Has(name + " ends"):
			tr.Fail("`await` returned before the job had ended.")
		case failure == nil:
			tr.Equal("the value that `await` returned", got, value)
			tr.Equal("the error", err, nil)
		case err != nil && !strings.Contains(err.Error(), failure.Error()):
			tr.Equal("the error", err, failure)
		default:
			tr.Reported(err, failure)
		}
	}

	for _, test := range []struct {
		pauses, value int
		err           error
	}{{3, 7, nil}, {0, 42, nil}, {40, 0, nil}, {2, 0, trial.ErrOutOfOrder}, {0, 0, trial.ErrOutOfOrder}, {1, -1, nil}} {
		tr.Case("a job that pauses %d times and returns `(%d, %v)`", test.pauses, test.value, test.err)
		tr.RunToy(func(run *trial.Toy, self *toy.Task, yield yieldFunc) {
			awaitJob(run, self, yield, "job", test.pauses, test.value, test.err)
		})
	}

	tr.Case("two tasks that await at the same time, one a job that returns 1 and the other a job that returns 2")
	tr.RunToy(func(run *trial.Toy, self *toy.Task, yield yieldFunc) {
		run.Loop.PushTask(toy.NewTask("other", nil, func(self *toy.Task, yield yieldFunc) {
			awaitJob(run, self, yield, "job 1", 2, 1, nil)
		}))
		yield(self)
		awaitJob(run, self, yield, "job 2", 2, 2, nil)
	})
}
