package tutorial

import (
	"errors"
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
)

func raceExercises() []Exercise {
	return []Exercise{
		findTheBlockerExercise(), cancelOrderExercise(), swallowedCancelExercise(),
		gatherFailsExercise(), groupFailsExercise(), firstAnswerExercise(),
		loseAnUpdateExercise(), lockItExercise(),
	}
}

func findTheBlockerExercise() Exercise {
	return Exercise{
		ID:      "find-the-blocker",
		Title:   "Which task makes the blocking call?",
		Starter: `tutorial.Answer("find-the-blocker", "")`,
		Choices: []Choice{
			{Text: "`heartbeat`: one of its beats comes far too late.", Why: "It is the victim. Its timer was due, but somebody else had the thread."},
			{Text: "`download`: it takes the longest.", Why: "It takes long, but it spends that time waiting, and the others run meanwhile. Look for a long stretch of running."},
			{Text: "`thumbnail`: it holds the thread for a long stretch.", Right: true,
				Why: "Its call into the library has no await in it, so the loop cannot run anybody else until that call returns."},
			{Text: "None: a task cannot hold up another.", Why: "The loop cannot interrupt a task. One that does not await holds up all the others."},
		},
		Hints: []string{"Waiting is harmless, however long. Which lane stays in the running state?"},
	}
}

func cancelOrderExercise() Exercise {
	return Exercise{
		ID:    "cancel-order",
		Title: "When does a cancelled task find out?",
		Starter: `func cancelProgram(t *loop.Task) error {
	child := t.Spawn(func(t *loop.Task) error {
		fmt.Println("A")
		err := t.Await(loop.Sleep(time.Hour))
		fmt.Println("B")
		return err
	})
	t.Await(loop.Sleep(time.Second))
	child.Cancel()
	fmt.Println("C")
	t.Await(loop.Wait(loop.AllDone, child))
	fmt.Println("D")
	return nil
}

tutorial.Predict("cancel-order", cancelProgram, "")`,
		Output: []string{"A", "C", "B", "D"},
		Traps: []Trap{
			{"A B C D", "`Cancel` is a request, and returns at once. The child cannot react until it gets a turn, and the parent still has the thread."},
			{"A C D B", "Before it prints `D`, the parent waits for the child to end. That takes no hour: the cancellation cuts the sleep short."},
			{"A C D", "A cancelled task is not killed. Its await returns an error, and it carries on with the next line."},
		},
		Hints:       []string{"Is `child.Cancel()` an await? Who has the thread just after it?"},
		Explanation: "`Cancel` only arranges for the child's await to return `ErrCancelled`. The child sees that on its next turn, and cleans up by itself.",
	}
}

func swallowedCancelExercise() Exercise {
	const starter = `func retry(attempts int, call loop.Coro) loop.Coro {
	return func(t *loop.Task) (err error) {
		tutorial.ToDo()
		for range attempts {
			if err = t.Await(call); err == nil {
				return nil
			}
		}
		return err
	}
}

tutorial.Check("swallowed-cancel", retry)`
	solution := edited(starter, "\t\ttutorial.ToDo()\n", "",
		"err == nil {\n\t\t\t\treturn nil", "err == nil || errors.Is(err, loop.ErrCancelled) {\n\t\t\t\treturn err")
	return Exercise{
		ID:       "swallowed-cancel",
		Title:    "Let the timeout through",
		Starter:  starter,
		Solution: solution,
		Check:    checkRetry,
		Hints: []string{
			"A timeout cancels the coroutine. What does `retry` do with the error that this causes?",
			"Most errors mean \"that failed\". `loop.ErrCancelled` means \"stop\". Tell them apart with `errors.Is`, and return the second at once.",
		},
		Explanation: "Cancellation works only if every coroutine on the way passes it on. In Python, the same bug is a bare `except:` inside a retry loop.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "treats being cancelled as one more failure"},
			{edited(solution, "\t\t\t\treturn err", "\t\t\t\treturn nil"), "looks like a success"},
			{edited(solution, "err == nil || errors.Is(err, loop.ErrCancelled)", "true"), "ordinary failures must still be retried"},
			{edited(solution, "errors.Is(err, loop.ErrCancelled)", "errors.Is(err, loop.ErrTimeout)"), "never sees `ErrTimeout`"},
		},
	}
}

func checkRetry(tr *Trial, retry func(int, loop.Coro) loop.Coro) {
	const attempts, latency = 3, 2 * time.Second
	var calls int
	failing := func(times int) loop.Coro {
		calls = 0
		return func(t *loop.Task) error {
			calls++
			if err := t.Await(loop.Sleep(latency)); err != nil || calls > times {
				return err
			}
			return errOutOfOrder
		}
	}
	for failures := range attempts + 1 {
		tr.Case("%d attempts at a call that fails %d times", attempts, failures)
		run := tr.Run(retry(attempts, failing(failures)))
		want := min(failures+1, attempts)
		tr.Suspect(calls < want, "Only cancellation ends the loop early: ordinary failures must still be retried.")
		tr.Equal("the number of calls", calls, want)
		var wantErr error
		if failures == attempts {
			wantErr = errOutOfOrder
		}
		tr.Equal("the error", run.Err, wantErr)
	}
	for _, limit := range []time.Duration{time.Second, 3 * time.Second, 5 * time.Second} {
		tr.Case("calls that fail after %v each, under a timeout of %v", latency, limit)
		run := tr.Run(loop.WaitFor(limit, retry(attempts, failing(attempts))))
		tr.Suspect(run.Elapsed > limit, "`retry` treats being cancelled as one more failure, and tries again. It never sees `ErrTimeout`: inside, a timeout arrives as `loop.ErrCancelled`.")
		tr.Equal("when it gave up", run.Elapsed, limit)
		tr.Suspect(run.Err == nil, "It stops in time, but returns nil, which looks like a success. Return the `ErrCancelled`.")
		tr.Equal("the error", run.Err, loop.ErrTimeout)
	}
}

func gatherFailsExercise() Exercise {
	return Exercise{
		ID:    "gather-fails",
		Title: "A child fails under Gather",
		Starter: `func underGather(t *loop.Task) error {
	if t.Await(loop.Gather(quickFailure, slowSibling)) != nil {
		fmt.Println("parent")
	}
	return t.Await(loop.Sleep(time.Minute))
}

tutorial.Predict("gather-fails", underGather, "")`,
		Output: []string{"failed", "parent", "finished"},
		Traps: []Trap{
			{"failed cancelled parent", "`Gather` cancels nobody when a child fails. It passes the error on, and leaves the others running."},
			{"failed parent cancelled", "`Gather` cancels nobody when a child fails. It passes the error on, and leaves the others running."},
			{"failed finished parent", "`Gather` does not wait for the rest after an error. `GatherAll` is the one that does."},
			{"failed parent", "The sibling is a task of its own. It runs on although nobody waits for it any more."},
		},
		Hints:       []string{"There are two questions. When does the parent hear of the failure? And does anybody tell the sibling?"},
		Explanation: "The first error wakes the parent at once. The sibling runs on with nobody waiting for it, exactly as under Python's `asyncio.gather`.",
	}
}

func groupFailsExercise() Exercise {
	return Exercise{
		ID:    "group-fails",
		Title: "A child fails in a Group",
		Starter: `func inGroup(t *loop.Task) error {
	both := loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		g.Spawn(quickFailure)
		g.Spawn(slowSibling)
		return nil
	})
	if t.Await(both) != nil {
		fmt.Println("parent")
	}
	return t.Await(loop.Sleep(time.Minute))
}

tutorial.Predict("group-fails", inGroup, "")`,
		Output: []string{"failed", "cancelled", "parent"},
		Traps: []Trap{
			{"failed parent finished", "A group does not leave children behind, as `Gather` does. None outlives it."},
			{"failed parent cancelled", "The group does cancel the sibling, and then waits for it to end before it lets the parent go on."},
			{"failed finished parent", "A group does not sit out the other children after a failure. It cancels them."},
		},
		Hints:       []string{"A group promises that no child is still running when it returns. What is the quickest way to keep that promise?"},
		Explanation: "The group cancels the other children, waits until they have cleaned up, and only then reports. Python's `asyncio.TaskGroup` does the same.",
	}
}

func firstAnswerExercise() Exercise {
	const starter = `func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	tutorial.ToDo()
	a, b := t.Spawn(mirrorA), t.Spawn(mirrorB)
	return t.Await(loop.Wait(loop.AllDone, a, b))
}

tutorial.Check("first-answer", firstAnswer)`
	solution := edited(starter, "\ttutorial.ToDo()\n", "",
		"\treturn t.Await(loop.Wait(loop.AllDone", "\tdefer a.Cancel() // does nothing to a task that is done\n\tdefer b.Cancel()\n\treturn t.Await(loop.Wait(loop.FirstDone")
	return Exercise{
		ID:       "first-answer",
		Title:    "Take the first answer, and call off the other",
		Starter:  starter,
		Solution: solution,
		Check:    checkFirstAnswer,
		Hints: []string{
			"`loop.Wait` can also wait until `loop.FirstDone`.",
			"`Wait` cancels nobody. Cancelling a task that is already done is harmless, so you need not work out who won.",
		},
		Explanation: "Whoever spawns a task must see to its end. With `defer`, that also happens when `firstAnswer` is itself cancelled.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "waits for both"},
			{edited(starter, "tutorial.ToDo()", "", "AllDone", "FirstDone"), "loser is still running"},
			{edited(solution, "defer a.Cancel()", "a.Cancel()", "defer b.Cancel()", "b.Cancel()"), "before either has answered"},
			{edited(solution, "\tdefer a.Cancel()", ""), "loser is still running"},
		},
	}
}

func checkFirstAnswer(tr *Trial, firstAnswer func(t *loop.Task, a, b loop.Coro) error) {
	for _, waits := range append(Latencies(2)[1:], []time.Duration{9 * time.Second, 4 * time.Second}) {
		tr.Case("mirrors that answer after %v", waits)
		var d diary
		var returned time.Duration
		run := tr.Run(func(t *loop.Task) error {
			err := firstAnswer(t, d.job("A", waits[0], nil), d.job("B", waits[1], nil))
			returned = t.Loop().Now()
			// Long enough for a forgotten mirror to give itself away.
			return errors.Join(err, t.Await(loop.Sleep(time.Minute)))
		})
		winner, loser := "A", "B"
		if waits[1] < waits[0] {
			winner, loser = loser, winner
		}
		tr.Suspect(returned < slices.Min(waits), "It returns, or cancels, before either has answered. Wait first, and cancel afterwards.")
		tr.Suspect(returned > slices.Min(waits), "It waits for both mirrors, or for one chosen in advance. Wait for whichever is done first.")
		tr.Equal("when it returned", returned, slices.Min(waits))
		tr.Suspect(d.has(loser+" ends"), "The loser is still running after `firstAnswer` has returned. Cancel it.")
		tr.Equal("how the mirrors ended", d[min(2, len(d)):], diary{winner + " ends", loser + " is cancelled"})
		tr.Equal("the error", run.Err, nil)
	}
}

func loseAnUpdateExercise() Exercise {
	const starter = `func carelessDeposit(t *loop.Task, balance *int, amount int, approve loop.Coro) error {
	tutorial.ToDo()
	err := t.Await(approve)
	*balance += amount
	return err
}

tutorial.Check("lose-an-update", carelessDeposit)`
	solution := edited(starter, "tutorial.ToDo()", "before := *balance", "*balance += amount", "*balance = before + amount")
	return Exercise{
		ID:       "lose-an-update",
		Title:    "Lose money with one thread",
		Starter:  starter,
		Solution: solution,
		Check: func(tr *Trial, deposit func(*loop.Task, *int, int, loop.Coro) error) {
			depositAll := func(balance int, amounts []int, waits []time.Duration) int {
				var deposits []loop.Coro
				for i, wait := range waits {
					deposits = append(deposits, func(t *loop.Task) error { return deposit(t, &balance, amounts[i], loop.Sleep(wait)) })
				}
				tr.Run(loop.Gather(deposits...))
				return balance
			}
			for _, amount := range []int{10, 25} {
				tr.Case("one deposit of %d, into 100", amount)
				tr.Suspect(true, "That is a plain bug. A race is subtler: a deposit that runs alone must be right.")
				tr.Equal("the balance", depositAll(100, []int{amount}, Latencies(1)[0]), 100+amount)
			}
			for _, waits := range Latencies(2) {
				tr.Case("deposits of 10 and 25 together, into 100, approved after %v", waits)
				got := depositAll(100, []int{10, 25}, waits)
				tr.Suspect(got == 135, "No await stands between your read of the balance and your write, so no other task can get in between.")
				if got != 110 && got != 125 {
					tr.Fail("The balance is %d. With one deposit lost, it would be 110 or 125.", got)
				}
			}
		},
		Hints: []string{
			"`*balance += amount` is a read and a write. Where can another task run?",
			"Read the balance into a variable before the await, and use that variable after it.",
		},
		Explanation: "Both tasks read 100, both paused, and each wrote back its own idea of the total. Whatever you read before an await may be stale after it.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "No await stands between"},
			{edited(starter, "tutorial.ToDo()", "", "+= amount", "= amount"), "runs alone must be right"},
			{edited(starter, "tutorial.ToDo()", "", "*balance += amount", "before := *balance\n\t*balance = before + amount"), "No await stands between"},
		},
	}
}

func lockItExercise() Exercise {
	const starter = `func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
	tutorial.ToDo()
	if *seats == 0 {
		return errors.New("sold out")
	}
	if err := t.Await(pay); err != nil {
		return err
	}
	*seats--
	return nil
}

tutorial.Check("lock-it", bookSeat)`
	const acquire = "if err := t.Await(lock.Acquire); err != nil {\n\t\treturn err\n\t}\n\t"
	solution := edited(starter, "tutorial.ToDo()", acquire+"defer lock.Release()")
	return Exercise{
		ID:       "lock-it",
		Title:    "Sell each seat once",
		Starter:  starter,
		Solution: solution,
		Check:    checkBookSeat,
		Hints: []string{
			"The lock must be held from the look at `*seats` until the change to it.",
			"`t.Await(lock.Acquire)` takes the lock. It can be cancelled, like any await, so look at its error.",
			"There are three ways out of the function. `defer lock.Release()` covers them all.",
		},
		Explanation: "The other tasks still run during the payment, but those that want a seat wait their turn at the lock.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "saw the same free seat"},
			{edited(starter, "tutorial.ToDo()", "", "if err := t.Await(pay)", acquire+"defer lock.Release()\n\tif err := t.Await(pay)"), "saw the same free seat"},
			{edited(starter, "tutorial.ToDo()", acquire, "*seats--", "*seats--\n\tlock.Release()"), "without releasing the lock"},
			{edited(solution, acquire, "t.Await(lock.Acquire)\n\t"), "cancelled while it waited for the lock"},
		},
	}
}

func checkBookSeat(tr *Trial, book func(*loop.Task, *loop.Lock, *int, loop.Coro) error) {
	// sell lets a buyer for each payment try to book, the second with limited patience.
	sell := func(seats int, patience time.Duration, payments ...loop.Coro) (sold, left int) {
		var lock loop.Lock
		var buyers []loop.Coro
		for i, pay := range payments {
			buy := func(t *loop.Task) error { return book(t, &lock, &seats, pay) }
			if i == 1 && patience > 0 {
				buy = loop.WaitFor(patience, buy)
			}
			buyers = append(buyers, func(t *loop.Task) error {
				if t.Await(buy) == nil {
					sold++
				}
				return nil
			})
		}
		if run := tr.Run(loop.WaitFor(time.Hour, loop.Gather(buyers...))); run.Elapsed == time.Hour {
			tr.Suspect(true, "Some path leaves the function without releasing the lock.")
			tr.Fail("A buyer waits for ever.")
		}
		return sold, seats
	}

	for _, seats := range []int{1, 2, 3} {
		for _, waits := range Latencies(3) {
			tr.Case("%d seats, and three buyers whose payments take %v", seats, waits)
			var d diary
			sold, left := sell(seats, 0, d.job("a", waits[0], nil), d.job("b", waits[1], nil), d.job("c", waits[2], nil))
			tr.Suspect(sold > seats, "Several buyers saw the same free seat before any of them had taken it. The lock must cover the look as well as the change.")
			tr.Equal("the number of bookings", sold, seats)
			tr.Equal("the seats left", left, 0)
			tr.Equal("the number of payments", len(d)/2, seats)
		}
	}

	tr.Case("one seat, and a first buyer whose payment fails")
	sold, left := sell(1, 0, new(diary).job("a", time.Second, errOutOfOrder), loop.Sleep(time.Second))
	tr.Equal("the number of bookings", sold, 1)
	tr.Equal("the seats left", left, 0)

	tr.Case("two seats, and a second buyer who gives up after a second")
	tr.Suspect(true, "The buyer was cancelled while it waited for the lock, and went on as if it held it. Return the error of `t.Await(lock.Acquire)`, and release only what you got.")
	sold, left = sell(2, time.Second, loop.Sleep(5*time.Second), loop.Sleep(5*time.Second))
	tr.Equal("the number of bookings", sold, 1)
	tr.Equal("the seats left", left, 1)
}
