package tutorial

import (
	"slices"

	"github.com/loopbook/loopbook/loop"
)

func tourExercises() []Exercise { return []Exercise{firstGuessExercise(), breakfastExercise()} }

func firstGuessExercise() Exercise {
	return Exercise{
		ID:    "first-guess",
		Title: "What is ready first?",
		Starter: `ready := func(food string, wait time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		err := t.Await(loop.Sleep(wait))
		fmt.Println(food)
		return err
	}
}
egg := ready("egg", 6*time.Minute)
rice := ready("rice", 20*time.Minute)
tea := ready("tea", 3*time.Minute)

tutorial.Predict("first-guess", loop.Gather(egg, rice, tea), "")`,
		Output: []string{"tea", "egg", "rice"},
		Traps: []Trap{
			{"egg rice tea", "That is the order in which they start. But none of them waits for the one before it: all three waits run together."},
		},
		Hints: []string{
			"Write the three foods between the last pair of quotes, with spaces between them.",
			"All three start at minute 0. Each prints its name when its own wait is over.",
		},
		Explanation: "All three start at once, so the shortest wait ends first. The twenty minutes passed on a virtual clock, which jumps ahead whenever everyone is waiting.",
	}
}

func breakfastExercise() Exercise {
	const solution = `func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	return t.Await(loop.Gather(coffee, eggs, bread))
}

tutorial.Check("breakfast", breakfast)`
	return Exercise{
		ID:    "breakfast",
		Title: "Make breakfast faster",
		Starter: `func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	tutorial.ToDo()
	if err := t.Await(coffee); err != nil {
		return err
	}
	if err := t.Await(eggs); err != nil {
		return err
	}
	return t.Await(bread)
}

tutorial.Check("breakfast", breakfast)`,
		Solution: solution,
		Check: func(tr *Trial, breakfast func(t *loop.Task, coffee, eggs, bread loop.Coro) error) {
			for _, waits := range Latencies(3) {
				tr.Case("coffee, eggs and bread that take %v", waits)
				var d diary
				var madeWhenServed []string
				run := tr.Run(func(t *loop.Task) error {
					err := breakfast(t, d.job("coffee", waits[0], nil), d.job("eggs", waits[1], nil), d.job("bread", waits[2], nil))
					for _, food := range []string{"coffee", "eggs", "bread"} {
						if d.has(food + " ends") {
							madeWhenServed = append(madeWhenServed, food)
						}
					}
					return err
				})
				tr.Suspect(len(d) == 0, "Nothing started. `loop.Gather(...)` only describes the work: `t.Await` runs it.")
				tr.Equal("what was ready when `breakfast` returned", madeWhenServed, []string{"coffee", "eggs", "bread"})
				tr.Suspect(run.Elapsed > slices.Max(waits), "Each `t.Await` waits to the end before the next line begins. Await all three at once.")
				tr.Equal("how long breakfast took", run.Elapsed, slices.Max(waits))
				tr.Equal("the error", run.Err, nil)
			}

			tr.Case("a toaster that is out of order")
			run := tr.Run(func(t *loop.Task) error {
				return breakfast(t, loop.Sleep(0), loop.Sleep(0), new(diary).job("bread", 0, errOutOfOrder))
			})
			tr.Suspect(run.Err == nil, "`t.Await` returns the error of what it awaited. Return it in your turn.")
			tr.Equal("the error", run.Err, errOutOfOrder)
		},
		Hints: []string{
			"Look at how tea and toast were made together, a few cells up.",
			"`loop.Gather` takes any number of coroutines. One `t.Await` is all that you need.",
		},
		Explanation: "Breakfast now takes as long as its slowest part, and there is still only one cook.",
		Mistakes: []Mistake{
			{edited(solution, "return t.Await(loop.Gather(coffee, eggs, bread))", "return errors.Join(t.Await(coffee), t.Await(eggs), t.Await(bread))"), "Await all three at once"},
			{edited(solution, "return t.Await(loop.Gather(coffee, eggs, bread))", "_ = loop.Gather(coffee, eggs, bread)\n\treturn nil"), "only describes the work"},
			{edited(solution, "return t.Await(loop.Gather(coffee, eggs, bread))", "t.Await(loop.Gather(coffee, eggs, bread))\n\treturn nil"), "Return it in your turn"},
			{edited(solution, "return t.Await(loop.Gather(coffee, eggs, bread))", `fmt.Println("coffee ends\neggs ends\nbread ends")`+"\n\treturn nil"), "Nothing started"},
		},
	}
}
