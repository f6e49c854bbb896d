package trial

import (
	"slices"

	"github.com/loopbook/loopbook/loop/toy"
)

// A Toy is one run of a toy loop, by [Trial.RunToy].
type Toy struct {
	*Diary
	Loop *toy.EventLoop

	rounds int         // the turns of a bystander, which is always in the queue
	built  []*toy.Task // by Job's builders
	pause  *pause      // the caller's, while it lasts
}

type pause struct {
	where   string
	yielded *toy.Task
}

// RunToy runs body as a task of a fresh toy loop, beside a task that only takes
// turns. It fails the check if body is never woken from a pause, if another task
// calls its yield, or if it leaves a wake-up over or the loop stopped.
func (tr *Trial) RunToy(body func(run *Toy, self *toy.Task, yield func(*toy.Task) bool)) {
	run := &Toy{Diary: tr.NewDiary(), Loop: toy.NewEventLoop()}
	defer run.Loop.Close()

	caller := toy.NewTask("caller", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		run.call(body, self, yield)
		const longerThanAnyJob = 200
		if !waitForChild(self, yield, longerThanAnyJob) {
			tr.Fail("A wake-up was left over, and it cut your task's next wait short.")
		}
	})
	run.Loop.PushTask(caller, toy.NewTask("bystander", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		for run.rounds++; run.Loop.Len() > 0; run.rounds++ {
			yield(self)
		}
	}))
	run.Loop.RunUntilComplete()
	tr.endIfFailed()
	switch {
	case caller.Done():
	case run.pause != nil && run.Loop.Len() == 0:
		run.failUnwoken(run.pause.where, run.pause.yielded)
	default:
		tr.Fail("The loop was stopped while its tasks still had work to do.")
	}
}

// call runs body on the caller's task, and keeps track of its pauses.
func (run *Toy) call(body func(*Toy, *toy.Task, func(*toy.Task) bool), self *toy.Task, yield func(*toy.Task) bool) {
	tr := run.tr
	body(run, self, func(next *toy.Task) bool {
		if run.pause != nil {
			tr.Suspect(true, "A task can pause only by the `yield` that its own body was given.")
			tr.Fail("While your task was paused, another task called its `yield`%s.", atAnswersLine())
		}
		run.pause = &pause{atAnswersLine(), next}
		more := yield(next)
		run.pause = nil
		return more
	})
}

func (run *Toy) failUnwoken(where string, yielded *toy.Task) {
	const unwoken = "Your task paused%s, and was never woken."
	hasWaiter := func(t *toy.Task) bool { return t.Waiter() != nil }
	if yielded != nil {
		run.tr.Suspect(yielded.Done() && !hasWaiter(yielded), "The child that it yielded was built with no waiter, so the child's end woke nobody.")
		run.tr.Fail(unwoken, where)
	}
	for _, job := range run.built {
		if !run.Has(job.Name() + " starts") {
			run.tr.Fail(unwoken+" `%s` was built, but never ran.", where, job.Name())
		}
	}
	run.tr.Suspect(len(run.built) > 0 && !slices.ContainsFunc(run.built, hasWaiter), "The children were built with no waiter, so their ends woke nobody.")
	run.tr.Fail(unwoken, where)
}

// Job returns a builder of a task that does [Toy.Work].
func (run *Toy) Job(name string, pauses int) func(waiter *toy.Task) *toy.Task {
	return func(waiter *toy.Task) *toy.Task {
		job := toy.NewTask(name, waiter, func(self *toy.Task, yield func(*toy.Task) bool) { run.Work(name, pauses, self, yield) })
		run.built = append(run.built, job)
		return job
	}
}

// Work notes "NAME starts", pauses, and notes "NAME ends". Its last pause is a
// wait for a child of its own. It fails the check if it is started twice, or
// resumed out of turn.
func (run *Toy) Work(name string, pauses int, self *toy.Task, yield func(*toy.Task) bool) {
	if run.Has(name + " starts") {
		run.tr.Fail("`%s` was started twice.", name)
	}
	run.Note("%s starts", name)
	for range pauses - 1 {
		before := run.rounds
		if yield(self); run.rounds == before {
			run.tr.Fail("`%s` paused, and was resumed%s before the tasks in the queue had had their turns.", name, atAnswersLine())
		}
	}
	if pauses > 0 && !waitForChild(self, yield, 1) {
		run.tr.Fail("`%s` waited for a child of its own, and was resumed%s before that child had ended.", name, atAnswersLine())
	}
	run.Note("%s ends", name)
}

// waitForChild reports whether the child had ended when the wait did.
func waitForChild(self *toy.Task, yield func(*toy.Task) bool, pauses int) bool {
	child := toy.NewTask("nap", self, func(self *toy.Task, yield func(*toy.Task) bool) {
		for range pauses {
			yield(self)
		}
	})
	yield(child)
	return child.Done()
}
