package tutorial

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
)

func stepExercises() []Exercise {
	return []Exercise{
		frozenExercise(), askEveryShopExercise(), startAndFinishExercise(),
		stepIDExercise(), replayOrRunExercise(), safeCounterExercise(),
	}
}

func frozenExercise() Exercise {
	return Exercise{
		ID:    "frozen",
		Title: "Built, but has it run?",
		Starter: `func frozenProgram(t *loop.Task) error {
	say := func(word string) loop.Coro {
		return func(*loop.Task) error { fmt.Println(word); return nil }
	}
	a, b := say("A"), say("B")
	fmt.Println("C")
	t.Await(b)
	return t.Await(a)
}

tutorial.Predict("frozen", frozenProgram, "")`,
		Output: []string{"C", "B", "A"},
		Traps: []Trap{
			{"A B C", "`say(\"A\")` looks as if it says A, but it only returns a function. Nobody has called that function yet."},
			{"C A B", "The order in which coroutines were built means nothing. They run in the order in which they are awaited."},
		},
		Hints:       []string{"What does `say(\"A\")` return? Has the `Println` inside it run at that point?"},
		Explanation: "Building `a` and `b` ran none of their code. Each ran when it was awaited, and `b` was awaited first.",
	}
}

func askEveryShopExercise() Exercise {
	const solution = `func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	var asks []loop.Async[int]
	for _, shop := range shops {
		asks = append(asks, func(t *loop.Task) (int, error) { return price(t, shop) })
	}
	return loop.Await(t, loop.Collect(asks...))
}

tutorial.Check("ask-every-shop", askAll)`
	const starter = `func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	tutorial.ToDo()
	var prices []int
	for _, shop := range shops {
		p, err := price(t, shop)
		if err != nil {
			return nil, err
		}
		prices = append(prices, p)
	}
	return prices, nil
}

tutorial.Check("ask-every-shop", askAll)`
	const inFinishingOrder = `func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	var prices []int
	var asks []loop.Coro
	for _, shop := range shops {
		asks = append(asks, func(t *loop.Task) error {
			p, err := price(t, shop)
			prices = append(prices, p)
			return err
		})
	}
	err := t.Await(loop.Gather(asks...))
	return prices, err
}

tutorial.Check("ask-every-shop", askAll)`
	return Exercise{
		ID:       "ask-every-shop",
		Title:    "Ask every shop at once",
		Starter:  starter,
		Solution: solution,
		Check:    checkAskEveryShop,
		Hints: []string{
			"Build one `loop.Async[int]` for each shop, without running it. Then await them all together.",
			"For one shop that is `func(t *loop.Task) (int, error) { return price(t, shop) }`. It needs its own `t`, because it will be its own task.",
			"Append those to a `[]loop.Async[int]`, and pass `asks...` to `loop.Collect`.",
		},
		Explanation: "The answers arrive in any order, but `Collect` has a slot for each argument, so the result is always in the same order.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "one after another"},
			{inFinishingOrder, "order in which the shops answered"},
			{edited(solution, "func(t *loop.Task) (int, error) { return", "func(*loop.Task) (int, error) { return"), "may only await on its own task"},
		},
	}
}

func checkAskEveryShop(tr *Trial, ask func(*loop.Task, []string, func(*loop.Task, string) (int, error)) ([]int, error)) {
	shops, prices := []string{"north", "east", "south", "west"}, []int{30, 10, 40, 20}
	tryShops := func(waits []time.Duration, closed string) (got []int, run Outcome) {
		run = tr.Run(func(asker *loop.Task) (err error) {
			got, err = ask(asker, slices.Clone(shops[:len(waits)]), func(t *loop.Task, shop string) (int, error) {
				i := slices.Index(shops, shop)
				if i < 0 || shop == closed {
					return 0, errOutOfOrder
				}
				return prices[i], t.Await(loop.Sleep(waits[i]))
			})
			return err
		})
		return got, run
	}
	for _, waits := range slices.Concat(Latencies(3), Latencies(4)[:3], Latencies(1)) {
		tr.Case("shops that answer after %v", waits)
		got, run := tryShops(waits, "")
		want := prices[:len(waits)]
		tr.Equal("the error", run.Err, nil)
		tr.Suspect(!slices.Equal(got, want) && slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))),
			"The prices are in the order in which the shops answered. They should be in the order of `shops`.")
		tr.Equal("the prices", got, want)
		tr.Suspect(run.Elapsed > slices.Max(waits), "The shops are asked one after another: each ask waits to the end before the next begins.")
		tr.Equal("how long it took", run.Elapsed, slices.Max(waits))
	}
	tr.Case("a shop that fails")
	_, run := tryShops(Latencies(3)[0], "east")
	tr.Equal("the error", run.Err, errOutOfOrder)
}

func startAndFinishExercise() Exercise {
	return Exercise{
		ID:    "start-and-finish",
		Title: "Who starts first, and who finishes first?",
		Starter: `runner := func(start, finish string, wait time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		fmt.Println(start)
		err := t.Await(loop.Sleep(wait))
		fmt.Println(finish)
		return err
	}
}
one := runner("s1", "f1", 2*time.Second)
two := runner("s2", "f2", 3*time.Second)
three := runner("s3", "f3", 1*time.Second)

tutorial.Predict("start-and-finish", loop.Gather(two, one, three), "")`,
		Output: []string{"s2", "s1", "s3", "f3", "f1", "f2"},
		Traps: []Trap{
			{"s1 s2 s3 f3 f1 f2", "Tasks start in the order of `Gather`'s arguments, not in the order in which the coroutines were built."},
			{"s2 f2 s1 f1 s3 f3", "A task gives up the thread when it sleeps, so the next one starts without waiting for it to finish."},
			{"s2 s1 s3 f2 f1 f3", "The order of the arguments fixes the starts only. Each task finishes when its own wait is over."},
		},
		Hints:       []string{"Look closely at the order of `Gather`'s arguments.", "Every task prints its start before any of them wakes up."},
		Explanation: "The starts follow `Gather`'s arguments, first in, first out. The finishes follow the waits.",
	}
}

func stepIDExercise() Exercise {
	const starter = `func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		tutorial.ToDo()
		if err := t.Await(connect); err != nil {
			return err
		}
		return t.Await(work(nextID()))
	}
}

tutorial.Check("step-id", numberedStep)`
	solution := edited(starter, "tutorial.ToDo()", "id := nextID()", "work(nextID())", "work(id)")
	return Exercise{
		ID:       "step-id",
		Title:    "Give each step the same ID on every run",
		Starter:  starter,
		Solution: solution,
		Check:    checkStepID,
		Hints: []string{
			"Which part of each task runs in an order that never changes?",
			"`connect` takes a different time on every run, so everything after it happens in a different order too.",
			"Call `nextID()` in the coroutine's first line, and keep the result in a variable.",
		},
		Explanation: "Up to its first await, a gathered task runs in the order of the arguments. An ID taken there cannot depend on who is fast today.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "after an await"},
			{edited(solution, "\t\tid := nextID()\n", "", "\treturn func(", "\tid := nextID()\n\treturn func("), "when it is built"},
			{edited(solution, "work(id)", "work(id + 0*nextID())"), "more than once"},
			{edited(solution, "t.Await(connect)", "error(nil)"), "connect first"},
		},
	}
}

func checkStepID(tr *Trial, numbered func(func() int, loop.Coro, func(int) loop.Coro) loop.Coro) {
	for _, waits := range Latencies(3) {
		tr.Case("three gathered steps that connect in %v", waits)
		var d diary
		taken, ids, connected := 0, make([]int, 3), true
		steps := make([]loop.Coro, 3)
		// Built backwards, to tell an ID taken at the start from one taken when building.
		for i := range slices.Backward(steps) {
			name := string(rune('a' + i))
			steps[i] = numbered(func() int { taken++; return taken }, d.job(name, waits[i], nil), func(id int) loop.Coro {
				return func(*loop.Task) error {
					ids[i], connected = id, connected && d.has(name+" ends")
					return nil
				}
			})
		}
		tr.Suspect(taken > 0, "The step takes its ID when it is built. It may be built in another order, or never run: take the ID when it starts.")
		run := tr.Run(loop.Gather(steps...))
		tr.Suspect(taken > len(steps), "A step calls `nextID` more than once. Keep the first result in a variable.")
		tr.Suspect(!slices.Contains(ids, 0) && !slices.IsSorted(ids), "The ID is taken after an await, so the fastest connection gets ID 1, whichever step it belongs to.")
		tr.Equal("the IDs of the first, second and third step", ids, []int{1, 2, 3})
		tr.Equal("how many IDs were taken", taken, len(steps))
		if !connected {
			tr.Fail("A step worked with no connection. It must connect first, and then work.")
		}
		tr.Equal("the error", run.Err, nil)
	}
	tr.Case("a connection that fails")
	run := tr.Run(numbered(func() int { return 1 }, new(diary).job("a", 0, errOutOfOrder), func(int) loop.Coro { return loop.Sleep(0) }))
	tr.Equal("the error", run.Err, errOutOfOrder)
}

func replayOrRunExercise() Exercise {
	const solution = `func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	if result, ok := saved[id]; ok {
		return result, nil
	}
	result, err := run()
	if err == nil {
		saved[id] = result
	}
	return result, err
}

tutorial.Check("replay-or-run", replayOrRun)`
	return Exercise{
		ID:    "replay-or-run",
		Title: "Never do finished work twice",
		Starter: `func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	tutorial.ToDo()
	return run()
}

tutorial.Check("replay-or-run", replayOrRun)`,
		Solution: solution,
		Check: func(tr *Trial, replayOrRun func(map[int]int, int, func() (int, error)) (int, error)) {
			saved := map[int]int{}
			for i, result := range []int{42, 7, 0} {
				id, runs := i+1, 0
				work := func() (int, error) { runs++; return result, nil }

				tr.Case("step %d, which is cut short by an error", id)
				_, err := replayOrRun(saved, id, func() (int, error) { return -1, errOutOfOrder })
				tr.Equal("the error", err, errOutOfOrder)
				_, kept := saved[id]
				tr.Suspect(kept, "A step that did not finish was saved. A replay would take it for a success.")
				tr.Equal("whether it has a checkpoint", kept, false)

				for _, when := range []string{"for the first time", "again after a crash"} {
					tr.Case("step %d, whose result is %d, %s", id, result, when)
					got, err := replayOrRun(saved, id, work)
					_, kept := saved[id]
					tr.Suspect(!kept, "The result is never written to `saved[id]`, so there is nothing to replay.")
					tr.Suspect(result == 0 && runs > 1, "A saved 0 is a result too. Ask the map whether the key is there: `result, ok := saved[id]`.")
					tr.Suspect(runs > 1, "The work runs although it has a checkpoint. Look in `saved` first.")
					tr.Equal("the result", got, result)
					tr.Equal("the error", err, nil)
					tr.Equal("whether it has a checkpoint", kept, true)
					tr.Equal("how often the work has run", runs, 1)
				}
			}
		},
		Hints: []string{
			"There are two paths: a checkpoint exists, or it does not.",
			"`result, ok := saved[id]` tells you which. On the second path, save the result only if `run` gave no error.",
		},
		Explanation: "That is all there is to replay: run the same code again, and let finished steps answer from their checkpoints.",
		Mistakes: []Mistake{
			{edited(solution, "result, ok := saved[id]; ok", "result := saved[id]; result != 0"), "A saved 0 is a result too"},
			{edited(solution, "err == nil", "true"), "did not finish was saved"},
			{edited(solution, "saved[id] = result", ""), "never written"},
			{edited(solution, "; ok {", "; ok && false {"), "Look in `saved` first"},
		},
	}
}

func safeCounterExercise() Exercise {
	return Exercise{
		ID:      "safe-counter",
		Title:   "Why does `lastID++` need no lock on the loop?",
		Starter: `tutorial.Answer("safe-counter", "")`,
		Choices: []Choice{
			{Text: "In Go, `++` is atomic.", Why: "It is a read, an addition and a write. Goroutines that share a counter do lose counts."},
			{Text: "The steps start too far apart in time to collide.", Why: "They start microseconds apart. Being safe by luck of timing is not being safe."},
			{Text: "No other task can run until this one awaits.", Right: true,
				Why: "Between two awaits a task has the thread to itself, so the read and the write cannot be pulled apart."},
			{Text: "The loop locks every variable that tasks share.", Why: "The loop knows nothing of your variables. It only decides which task runs next."},
		},
		Hints:       []string{"When can the loop take the thread away from a task?"},
		Explanation: "Put an await between the read and the write, and the safety is gone. Notebook 04 does just that.",
	}
}
