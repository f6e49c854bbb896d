package tutorial

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/toy"
)

// The exercises of notebook 03 in which the learner writes code.

type (
	toyYield = func(*toy.Task) bool
	toyChild = func(waiter *toy.Task) *toy.Task
)

// toyJob builds a task that needs some turns to end. It notes how it starts and ends.
func (d *diary) toyJob(name string, turns int) toyChild {
	return func(waiter *toy.Task) *toy.Task {
		return toy.NewTask(name, waiter, func(self *toy.Task, yield toyYield) {
			d.note("%s starts", name)
			for range turns - 1 {
				yield(self)
			}
			d.note("%s ends", name)
		})
	}
}

// runToy runs body as the first task of a toy loop, and reports whether it reached its end.
func runToy(body func(l *toy.EventLoop, self *toy.Task, yield toyYield)) (ended bool) {
	l := toy.NewEventLoop()
	defer l.Close()
	l.PushTask(toy.NewTask("parent", nil, func(self *toy.Task, yield toyYield) {
		body(l, self, yield)
		ended = true
	}))
	l.RunUntilComplete()
	return ended
}

func yieldToAwaitExercise() Exercise {
	const body = `t.Await(loop.Sleep(0)); err != nil {
		return err
	}
	hit()
	if err := t.Await(loop.Sleep(rest)); err != nil {
		return err
	}
	hit()`
	const starter = `func drum(t *loop.Task, hit func(), rest time.Duration) error {
	tutorial.ToDo()
	return nil
}

tutorial.Check("yield-to-await", drum)`
	solution := edited(starter, "tutorial.ToDo()", "hit()\n\tif err := "+body)
	return Exercise{
		ID:       "yield-to-await",
		Title:    "Rewrite it with await",
		Starter:  starter,
		Solution: solution,
		Check:    checkDrum,
		Hints: []string{
			"Each `yield` becomes one `t.Await`. Which await means \"back of the queue\"?",
			"`yield(self)` is `t.Await(loop.Sleep(0))`. Unlike a yield, an await can return an error: pass it on.",
		},
		Explanation: "The pauses are in the same places. The waiter has moved from an argument to the front of the call, and each pause can now report an error.",
		Mistakes: []Mistake{
			{edited(solution, "t.Await(loop.Sleep(0))", "error(nil)"), "`yield(self)` lets the others have a turn"},
			{edited(solution, "t.Await(loop.Sleep(rest))", "t.Await(loop.Sleep(0))"), "does not last for `rest`"},
			{edited(solution, "if err := t.Await(loop.Sleep(rest)); err != nil {\n\t\treturn err\n\t}", "t.Await(loop.Sleep(rest))"), "an await can fail"},
			{edited(starter, "tutorial.ToDo()", `fmt.Println("hit at 0s")`), "three times"},
		},
	}
}

func checkDrum(tr *Trial, drum func(*loop.Task, func(), time.Duration) error) {
	var d diary
	drummer := func(rest time.Duration) loop.Coro {
		d = nil
		return func(t *loop.Task) error {
			return drum(t, func() { d.note("hit at %v", t.Loop().Now()) }, rest)
		}
	}
	for _, rest := range []time.Duration{time.Second, time.Minute} {
		tr.Case("a rest of %v, beside a task that claps once", rest)
		run := tr.Run(loop.Gather(drummer(rest), func(*loop.Task) error { d.note("clap"); return nil }))
		last := fmt.Sprintf("hit at %v", rest)
		tr.Suspect(len(d) != 4, "The original calls `hit` three times.")
		tr.Suspect(slices.Index(d, "clap") > 1, "`yield(self)` lets the others have a turn. Your first pause does not.")
		tr.Suspect(!d.has(last), "The second pause does not last for `rest`.")
		tr.Equal("what was heard", d, diary{"hit at 0s", "clap", "hit at 0s", last})
		tr.Equal("the error", run.Err, nil)
	}
	tr.Case("a drummer who is cancelled during the rest")
	tr.Suspect(true, "Unlike a yield, an await can fail. Look at what `t.Await` returns, and return it if it is an error.")
	run := tr.Run(loop.WaitFor(time.Second, drummer(time.Minute)))
	tr.Equal("what was heard", d, diary{"hit at 0s", "hit at 0s"})
	tr.Equal("the error", run.Err, loop.ErrTimeout)
}

func awaitToYieldExercise() Exercise {
	const starter = `type Child = func(waiter *toy.Task) *toy.Task

func brew(self *toy.Task, yield func(*toy.Task) bool, heat, steep Child, pour func()) {
	tutorial.ToDo()
	pour()
}

tutorial.Check("await-to-yield", brew)`
	solution := edited(starter, "tutorial.ToDo()", "yield(heat(self))\n\tyield(steep(self))")
	return Exercise{
		ID:       "await-to-yield",
		Title:    "Rewrite it with yield",
		Starter:  starter,
		Solution: solution,
		Check: func(tr *Trial, brew func(*toy.Task, toyYield, toyChild, toyChild, func())) {
			for _, turns := range [][]int{{3, 2}, {1, 1}, {2, 5}} {
				tr.Case("heating and steeping that need %v turns", turns)
				var d diary
				ended := runToy(func(_ *toy.EventLoop, self *toy.Task, yield toyYield) {
					brew(self, yield, d.toyJob("heat", turns[0]), d.toyJob("steep", turns[1]), func() { d.note("pour") })
				})
				tr.Suspect(!ended, "Your task paused and was never woken. A child wakes only the waiter that it was built with: pass `self`.")
				tr.Suspect(!d.has("heat starts") || !d.has("steep starts"), "Building a task does not run it. Hand it to the loop with `yield`.")
				tr.Equal("what happened", d, diary{"heat starts", "heat ends", "steep starts", "steep ends", "pour"})
			}
		},
		Hints: []string{
			"`toy.Sleep(self, d)` builds a task with `self` as its waiter. `heat` and `steep` work the same way.",
			"One await is two things: build the child with `heat(self)`, and yield it.",
		},
		Explanation: "You had to say `self` by hand, twice. Await does that for you, which is why an awaiting task cannot get lost.",
		Mistakes: []Mistake{
			{edited(solution, "heat(self)", "heat(nil)"), "never woken"},
			{edited(solution, "yield(heat(self))", "heat(self)", "yield(steep(self))", "steep(self)"), "Building a task does not run it"},
			{edited(solution, "yield(heat(self))", "heat(self)\n\tyield(self)"), "Building a task does not run it"},
		},
	}
}

func buildAwaitExercise() Exercise {
	const starter = `type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	tutorial.ToDo()
	child := toy.NewTask("child", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		job(self, yield)
	})
	_ = child
	return value, err
}

tutorial.Check("build-await", await)`
	solution := edited(starter, "\ttutorial.ToDo()\n", "", `"child", nil`, `"child", self`,
		"\t\tjob(self", "\t\tvalue, err = job(self", "_ = child", "yield(child)")
	return Exercise{
		ID:       "build-await",
		Title:    "Build await from yield",
		Starter:  starter,
		Solution: solution,
		Check:    checkAwait,
		Hints: []string{
			"Three things are missing: the child has no waiter, nobody hands it to the loop, and the job's results are thrown away.",
			"The second argument of `toy.NewTask` is the waiter. The child's body is a closure, so it can assign to `value` and `err`.",
		},
		Explanation: "That is await: name the waiter, yield, and pick up the outcome. Python keeps the outcome in a future, where you used two variables.",
		Mistakes: []Mistake{
			{edited(solution, `"child", self`, `"child", nil`), "never woken"},
			{edited(solution, "yield(child)", "_ = child"), "never ran"},
			{edited(solution, "value, err = job", "value, err := job"), "`:=` would make new"},
			{edited(solution, "value, err = job", "value, _ = job"), "error is lost"},
			{edited(solution, "yield(child)\n\treturn value, err", "_ = child\n\treturn job(self, yield)"), "a task of its own"},
		},
	}
}

func checkAwait(tr *Trial, await func(*toy.Task, toyYield, func(*toy.Task, toyYield) (int, error)) (int, error)) {
	for _, test := range []struct {
		pauses, value int
		err           error
	}{{0, 42, nil}, {3, 7, nil}, {1, 0, errOutOfOrder}} {
		tr.Case("a job that pauses %d times and returns (%d, %v)", test.pauses, test.value, test.err)
		var value, runs int
		var err error
		var sameTask bool
		ended := runToy(func(_ *toy.EventLoop, parent *toy.Task, yield toyYield) {
			value, err = await(parent, yield, func(self *toy.Task, yield toyYield) (int, error) {
				runs++
				sameTask = self == parent
				for range test.pauses {
					yield(self)
				}
				return test.value, test.err
			})
		})
		tr.Suspect(runs == 0, "The job never ran. The loop hears of the child only if you yield it.")
		tr.Equal("how often the job ran", runs, 1)
		if sameTask {
			tr.Fail("The job ran on the caller's task. That is an await too, Python's `yield from`! Here, give the job a task of its own, with that task's `self` and `yield`.")
		}
		if !ended {
			tr.Suspect(true, "The caller was never woken. Build the child with `self` as its waiter.")
			tr.Fail("`await` did not return.")
		}
		tr.Suspect(value != test.value, "The job's value does not reach the caller. Assign it to `value` with `=`; `:=` would make new variables inside the child.")
		tr.Equal("the value", value, test.value)
		tr.Suspect(err == nil, "The job's error is lost. Carry it back, like the value.")
		tr.Equal("the error", err, test.err)
	}
}

func doubleWakeUpExercise() Exercise {
	const starter = `type Child = func(waiter *toy.Task) *toy.Task

func gather(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []Child) {
	tutorial.ToDo()
	for _, child := range children {
		l.PushTask(child(self))
	}
	yield(nil) // pause, and queue nothing
}

tutorial.Check("double-wake-up", gather)`
	const pause = "yield(nil) // pause, and queue nothing"
	solution := edited(starter, "\ttutorial.ToDo()\n", "", pause, "for range children {\n\t\tyield(nil) // one pause for each wake-up\n\t}")
	return Exercise{
		ID:       "double-wake-up",
		Title:    "Write gather",
		Starter:  starter,
		Solution: solution,
		Check:    checkGather,
		Hints: []string{
			"With three children, how many times is the parent put in the queue? How many times does it pause?",
			"Every child's end wakes the parent once. Pause once for each.",
		},
		Explanation: "Gather is a count of the children that are left. Real loops keep that count in a callback, and wake the parent only when it reaches zero.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "first child to end"},
			{edited(starter, "tutorial.ToDo()", "", "l.PushTask(child(self))", "yield(child(self))", pause, ""), "one after another"},
			{edited(solution, "child(self)", "child(nil)"), "never woken"},
			{edited(solution, "\t\tyield(nil)", "\t\tyield(self)"), "`yield(self)`"},
		},
	}
}

func checkGather(tr *Trial, gather func(*toy.EventLoop, *toy.Task, toyYield, []toyChild)) {
	for _, turns := range [][]int{{4, 9}, {9, 4, 6}, {5, 5}, {4}, {}} {
		tr.Case("children that need %v turns", turns)
		var d diary
		var children []toyChild
		var starts diary
		for i, n := range turns {
			children = append(children, d.toyJob(string(rune('A'+i)), n))
			starts.note("%c starts", 'A'+i)
		}
		var returned, wokenEarly bool
		var endedAtReturn int
		runToy(func(l *toy.EventLoop, self *toy.Task, yield toyYield) {
			gather(l, self, yield, children)
			returned, endedAtReturn = true, len(d)-len(turns)
			// A wake-up that is left over would cut this wait short.
			var later diary
			yield(later.toyJob("nap", 50)(self))
			wokenEarly = !later.has("nap ends")
		})
		if !returned {
			tr.Suspect(true, "It paused and was never woken. Each pause needs one child that has `self` as its waiter.")
			tr.Fail("`gather` did not return.")
		}
		tr.Suspect(endedAtReturn <= 0 && len(turns) > 0, "It returned without waiting to be woken. `yield(self)` comes straight back; `yield(nil)` waits.")
		tr.Suspect(endedAtReturn < len(turns), "The first child to end wakes the parent, and the parent takes that for the end of them all.")
		tr.Equal("how many children had ended when it returned", max(endedAtReturn, 0), len(turns))
		tr.Suspect(!slices.Equal(d[:len(turns)], starts), "The children run one after another. Push them all, in order, before the first pause.")
		tr.Equal("the first things that happened", d[:len(turns)], starts)
		if wokenEarly {
			tr.Fail("A wake-up was left over, and it cut the parent's next wait short.")
		}
	}
}

func awaitACallbackExercise() Exercise {
	const starter = `func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	tutorial.ToDo()
	var result string
	order(func(pizza string, err error) { result = pizza })
	return result, nil
}

tutorial.Check("await-a-callback", collectPizza)`
	const solution = `func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	future := loop.NewFuture[string]()
	order(func(pizza string, err error) {
		if err != nil {
			future.Fail(err)
		} else {
			future.Resolve(pizza)
		}
	})
	return loop.Await(t, future.Result)
}

tutorial.Check("await-a-callback", collectPizza)`
	return Exercise{
		ID:       "await-a-callback",
		Title:    "Await a callback",
		Starter:  starter,
		Solution: solution,
		Check:    checkCollectPizza,
		Hints: []string{
			"`order` returns at once, and calls `ring` later. You need something to await in between: `loop.NewFuture[string]()`.",
			"In the callback, complete the future with `Resolve` or `Fail`. After `order`, return `loop.Await(t, future.Result)`.",
		},
		Explanation: "`loop.Sleep` is made in just this way: a future, and a timer whose callback completes it.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "before the callback"},
			{edited(starter, "tutorial.ToDo()", "", "\treturn result", "\tfor result == \"\" {\n\t\tt.Await(loop.Sleep(time.Second))\n\t}\n\treturn result"), "polling"},
			{edited(solution, "future.Fail(err)", ""), "future is never completed"},
			{edited(solution, "future.Fail(err)", "future.Resolve(pizza)"), "`Fail`"},
		},
	}
}

func checkCollectPizza(tr *Trial, collect func(*loop.Task, func(func(string, error))) (string, error)) {
	const giveUp = time.Hour
	for _, test := range []struct {
		after time.Duration
		pizza string
		err   error
	}{
		{12*time.Minute + time.Microsecond, "margherita", nil},
		{0, "funghi", nil},
		{time.Minute, "", errOutOfOrder},
	} {
		tr.Case("a callback that comes after %v, with (%q, %v)", test.after, test.pizza, test.err)
		var pizza string
		run := tr.Run(loop.WaitFor(giveUp, func(t *loop.Task) (err error) {
			pizza, err = collect(t, func(ring func(string, error)) {
				t.Loop().CallLater(test.after, func() { ring(test.pizza, test.err) })
			})
			return err
		}))
		if errors.Is(run.Err, loop.ErrTimeout) {
			tr.Suspect(true, "On this path the future is never completed.")
			tr.Fail("It was still waiting after %v.", giveUp)
		}
		tr.Suspect(run.Elapsed < test.after, "It returns before the callback has come. `order` only takes the order: you have to await something.")
		tr.Suspect(run.Elapsed > test.after, "It is late, as polling always is. Let the callback wake the task, through a future.")
		tr.Equal("when it returned", run.Elapsed, test.after)
		tr.Equal("the pizza", pizza, test.pizza)
		tr.Suspect(run.Err == nil, "The callback's error is lost. A future can also `Fail`.")
		tr.Equal("the error", run.Err, test.err)
	}
}
