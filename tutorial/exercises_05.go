package tutorial

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
)

func replayExercises() []Exercise {
	return []Exercise{runsTwiceExercise(), sameTicketExercise(), swapResultsExercise(), worstMomentExercise(), chargeOnceExercise()}
}

// withStore gives a check an empty history.
func withStore(tr *Trial, check func(*durable.Store)) {
	store, err := durable.Open(":memory:")
	if err != nil {
		tr.Fail("The check could not open its store: %v", err)
	}
	defer func() { _ = store.Close() }() // it holds nothing worth keeping
	check(store)
}

func runsTwiceExercise() Exercise {
	return Exercise{
		ID:    "runs-twice",
		Title: "What runs again after a crash?",
		Starter: `func crashAndResume(t *loop.Task) error {
	store, _ := durable.Open(":memory:")
	body := func(t *loop.Task) error {
		fmt.Println("hello")
		if err := t.Await(durable.Do("pay", say("pay"))); err != nil {
			return err
		}
		return t.Await(durable.Do("ship", say("ship")))
	}
	_ = t.Await(store.Workflow("order", body, durable.CrashAfter(1)))
	return t.Await(store.Workflow("order", body))
}

tutorial.Predict("runs-twice", crashAndResume, "")`,
		Output: []string{"hello", "pay", "hello", "ship"},
		Traps: []Trap{
			{"hello pay ship", "No stack is saved. The second run starts at the first line, and `hello` is not inside a step."},
			{"hello pay hello pay ship", "`pay` has a checkpoint, so the second run gets its outcome and does not run its code."},
			{"hello pay ship hello", "The crash comes as soon as the first checkpoint is stored, before `ship` begins."},
		},
		Hints:       []string{"The second run begins at the top of `body`.", "Which of the three lines are printed inside steps? Only those can be skipped."},
		Explanation: "Finished steps are skipped. Everything outside a step runs again, on every replay.",
	}
}

func sameTicketExercise() Exercise {
	const starter = `func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	tutorial.ToDo()
	ticket := draw()
	err := t.Await(durable.Do("announce", announce(ticket)))
	return ticket, err
}

tutorial.Check("same-ticket", raffle)`
	const solution = `func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	ticket, err := loop.Await(t, durable.Step("draw", func(*loop.Task) (int, error) { return draw(), nil }))
	if err != nil {
		return 0, err
	}
	err = t.Await(durable.Do("announce", announce(ticket)))
	return ticket, err
}

tutorial.Check("same-ticket", raffle)`
	return Exercise{
		ID: "same-ticket", Title: "Keep the same winner", Starter: starter, Solution: solution, Check: checkSameTicket,
		Hints: []string{
			"`draw` gives another number each time, and a replay calls it again.",
			"Only a step's result is remembered. `durable.Step(name, f)` takes a `func(*loop.Task) (int, error)`.",
			"`ticket, err := loop.Await(t, durable.Step(\"draw\", func(*loop.Task) (int, error) { return draw(), nil }))`",
		},
		Explanation: "Whatever may differ between runs, such as a random number or the time, must be the result of a step.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "drew again"},
			{edited(starter, "tutorial.ToDo()", "ticket := 0", "ticket := draw()",
				`_ = t.Await(durable.Do("draw", func(*loop.Task) error { ticket = draw(); return nil }))`), "sets no variable"},
			{edited(solution, "return draw(), nil", "return 7, nil"), "never drawn"},
			{edited(solution, `durable.Do("announce", announce(ticket))`, "announce(ticket)"), "announced again"},
		},
	}
}

func checkSameTicket(tr *Trial, raffle func(*loop.Task, func() int, func(int) loop.Coro) (int, error)) {
	for _, first := range []int{41, 305} {
		withStore(tr, func(store *durable.Store) {
			tr.Case("a raffle that draws ticket %d, and is then replayed", first)
			draws, winners, announced := 0, []int(nil), []int(nil)
			draw := func() int { draws++; return first + draws - 1 }
			announce := func(ticket int) loop.Coro {
				return func(*loop.Task) error { announced = append(announced, ticket); return nil }
			}
			for range 2 {
				run := tr.Run(store.Workflow("raffle", func(t *loop.Task) error {
					winner, err := raffle(t, draw, announce)
					winners = append(winners, winner)
					return err
				}))
				tr.Equal("the error", run.Err, nil)
			}
			tr.Suspect(draws == 0, "The ticket is never drawn: it must come from `draw()`.")
			tr.Suspect(draws > 1, "The replay drew again, and got another winner. `draw()` is outside any step.")
			tr.Suspect(winners[len(winners)-1] == 0, "A replayed step does not run, so it sets no variable. Return the ticket as the result of a `durable.Step`.")
			tr.Suspect(len(announced) > 1, "The replay announced again. Keep `announce` inside a step.")
			tr.Equal("the winner of the first run and of the replay", winners, []int{first, first})
			tr.Equal("the tickets announced", announced, []int{first})
		})
	}
}

func swapResultsExercise() Exercise {
	const starter = `func searchTimes() (paris, rome time.Duration) {
	tutorial.ToDo()
	return 1 * time.Second, 2 * time.Second
}

tutorial.Check("swap-results", searchTimes)`
	untried := edited(starter, "\ttutorial.ToDo()\n", "")
	return Exercise{
		ID: "swap-results", Title: "Make a replay swap two bookings", Starter: starter,
		Solution: edited(untried, "1 * time.Second", "3 * time.Second"),
		Check:    checkSwapResults,
		Hints: []string{
			"The searches always take IDs 1 and 2. Which booking takes ID 3?",
			"In a replay nothing waits, so Paris always reaches its booking first. Make the first run go the other way.",
		},
		Explanation: "Rome's search ended first, so Rome's booking was step 3. In the replay Paris got there first, took ID 3, and was handed Rome's room.",
		Mistakes: []Mistake{
			{untried, "Paris finishes its search first"},
			{edited(untried, "1 * time.Second", "2 * time.Second"), "A tie"},
		},
	}
}

func checkSwapResults(tr *Trial, searchTimes func() (paris, rome time.Duration)) {
	paris, rome := searchTimes()
	tr.Case("searches that take %v for Paris and %v for Rome", paris, rome)
	visit := func(city string, search time.Duration) loop.Async[string] {
		return func(t *loop.Task) (string, error) {
			if err := t.Await(durable.Do("search", loop.Sleep(search))); err != nil {
				return "", err
			}
			return loop.Await(t, durable.Step("book", func(*loop.Task) (string, error) { return "a room in " + city, nil }))
		}
	}
	withStore(tr, func(store *durable.Store) {
		var rooms []string
		for range 2 {
			run := tr.Run(store.Workflow("tour", func(t *loop.Task) (err error) {
				rooms, err = loop.Await(t, loop.Collect(visit("Paris", paris), visit("Rome", rome)))
				return err
			}, durable.CounterOnly()))
			tr.Equal("the error", run.Err, nil)
		}
		tr.Suspect(paris == rome, "A tie goes to the task that began to wait first, which is Paris, just as in the replay.")
		tr.Suspect(paris < rome, "Paris finishes its search first, so it takes ID 3 in the first run and in the replay alike.")
		tr.Equal("what the replay gives Paris and Rome", rooms, []string{"a room in Rome", "a room in Paris"})
	})
}

func worstMomentExercise() Exercise {
	return Exercise{
		ID:      "worst-moment",
		Title:   "Would it help to store the checkpoint before the charge?",
		Starter: `tutorial.Answer("worst-moment", "")`,
		Choices: []Choice{
			{Text: "Yes: the charge would then happen exactly once.", Why: "The crash can still fall between the two. The replay would see a checkpoint, and skip a charge that was never made."},
			{Text: "No: a crash between the two would then lose the charge.", Right: true,
				Why: "One order risks twice, and the other never. The bank and the store are two systems, and no moment belongs to both."},
			{Text: "Yes, if the disk is fast enough.", Why: "A faster disk makes the gap shorter. With enough orders, a crash still finds it."},
		},
		Hints:       []string{"Put the crash between the checkpoint and the charge. What does the replay do?"},
		Explanation: "So a step runs at least once, and the other side must be able to recognise a repeat.",
	}
}

func chargeOnceExercise() Exercise {
	const starter = `func chargeStep(cents int, charge func(key string, cents int)) loop.Coro {
	return durable.Do("charge", func(t *loop.Task) error {
		tutorial.ToDo()
		key := fmt.Sprint(rand.Int())
		charge(key, cents)
		return nil
	})
}

tutorial.Check("charge-once", chargeStep)`
	untried := edited(starter, "\t\ttutorial.ToDo()\n", "")
	withKey := func(key string) string { return edited(untried, "fmt.Sprint(rand.Int())", key) }
	return Exercise{
		ID: "charge-once", Title: "Charge exactly once", Starter: starter, Solution: withKey("durable.IdempotencyKey(t)"), Check: checkChargeOnce,
		Hints: []string{
			"The key must be the same when this step runs again, and different for every other step.",
			"The workflow's ID and the step's ID, together, are just that.",
			"Package `durable` joins them for you: `durable.IdempotencyKey(t)`.",
		},
		Explanation: "The step still runs twice. The bank sees the same key twice, and takes the money once.",
		Mistakes: []Mistake{
			{untried, "a new key"},
			{withKey(`"charge"`), "share a key"},
			{withKey("fmt.Sprint(durable.StepID(t))"), "share a key"},
			{withKey("fmt.Sprint(cents)"), "share a key"},
		},
	}
}

func checkChargeOnce(tr *Trial, chargeStep func(int, func(string, int)) loop.Coro) {
	const price, orders, chargesEach = 500, 2, 2
	for crash := 1; crash <= chargesEach; crash++ {
		withStore(tr, func(store *durable.Store) {
			tr.Case("%d orders of %d charges of %d cents, which crash just before checkpoint %d and resume", orders, chargesEach, price, crash)
			taken, seen := 0, map[string]bool{}
			charge := func(key string, cents int) {
				if !seen[key] {
					seen[key], taken = true, taken+cents
				}
			}
			body := func(t *loop.Task) error {
				if err := t.Await(chargeStep(price, charge)); err != nil {
					return err
				}
				return t.Await(chargeStep(price, charge))
			}
			for order := range orders {
				id := fmt.Sprint("order-", order)
				tr.Equal("how the first run ends", tr.Run(store.Workflow(id, body, durable.CrashBefore(crash))).Err, durable.ErrCrashed)
				tr.Equal("how the second run ends", tr.Run(store.Workflow(id, body)).Err, nil)
			}
			const owed = price * orders * chargesEach
			tr.Suspect(taken > owed, "The step that ran again came with a new key, so the bank took it for a new charge.")
			tr.Suspect(taken > 0 && taken < owed, "Different charges share a key, so the bank took them for repeats. The key must name the workflow and the step.")
			tr.Equal("the cents taken", taken, owed)
		})
	}
}
