package tutorial

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

func eventLoopExercises() []Exercise {
	return []Exercise{
		generatorOrderExercise(), readyQueueExercise(), waiterHandOffExercise(), stopPolicyExercise(),
		timersExercise(), awaitOrYieldExercise(), whoWaitsExercise(),
	}
}

func generatorOrderExercise() Exercise {
	return Exercise{
		ID:    "generator-order",
		Title: "Follow a generator",
		Starter: `func stepThrough(*loop.Task) error {
	next, stop := iter.Pull(func(yield func(int) bool) {
		fmt.Println("A")
		yield(1)
		fmt.Println("B")
	})
	defer stop()
	fmt.Println("C")
	next()
	fmt.Println("D")
	next()
	return nil
}

tutorial.Predict("generator-order", stepThrough, "")`,
		Output: []string{"C", "A", "D", "B"},
		Traps: []Trap{
			{"A C B D", "`iter.Pull` does not start the generator. Nothing in it runs before the first `next()`."},
			{"A C D B", "`iter.Pull` does not start the generator. Nothing in it runs before the first `next()`."},
			{"A B C D", "A generator does not run where it is written. It runs a piece at a time, inside calls of `next()`."},
			{"C A B D", "`yield` pauses the generator, and the first `next()` returns there and then."},
		},
		Hints:       []string{"Put one finger on the outer function and one on the generator. `next()` and `yield` are the only places where you change fingers."},
		Explanation: "Control passes back and forth: `next()` goes in, and `yield` comes out. The two sides never run at the same time.",
	}
}

func readyQueueExercise() Exercise {
	const solution = `func takeTurns(queue []func() (more bool)) {
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		if task() {
			queue = append(queue, task)
		}
	}
}

tutorial.Check("ready-queue", takeTurns)`
	const starter = `func takeTurns(queue []func() (more bool)) {
	tutorial.ToDo()
	for _, task := range queue {
		task()
	}
}

tutorial.Check("ready-queue", takeTurns)`
	return Exercise{
		ID:       "ready-queue",
		Title:    "Write the ready queue",
		Starter:  starter,
		Solution: solution,
		Check:    checkTakeTurns,
		Hints: []string{
			"Go on for as long as the queue is not empty: `for len(queue) > 0`.",
			"`queue[0]` is the front. `queue = queue[1:]` removes it, and `append` adds at the back.",
			"Take the front task and call it. If it returns true, put it at the back.",
		},
		Explanation: "You have written an event loop. Everything else is about keeping tasks out of this queue while they have nothing to do.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "never gets another turn"},
			{edited(starter, "tutorial.ToDo()", "", "\t\ttask()", "\t\tfor task() {\n\t\t}"), "to its end before the next"},
			{edited(solution, "append(queue, task)", "append([]func() bool{task}, queue...)"), "to its end before the next"},
			{edited(solution, "queue[0]", "queue[len(queue)-1]", "queue[1:]", "queue[:len(queue)-1]"), "from the front"},
			{edited(solution, "if task() {", "if task(); true {"), "has finished is run again"},
		},
	}
}

func checkTakeTurns(tr *Trial, takeTurns func([]func() bool)) {
	for _, test := range []struct {
		turns []int
		want  string
	}{
		{[]int{2, 2}, "A1 B1 A2 B2"},
		{[]int{3, 1, 2}, "A1 B1 C1 A2 C2 A3"},
		{[]int{1, 1, 4, 2}, "A1 B1 C1 D1 C2 D2 C3 C4"},
		{[]int{3}, "A1 A2 A3"},
		{nil, ""},
	} {
		tr.Case("tasks A, B, … that need %v turns", test.turns)
		var got diary
		var queue []func() bool
		for i, turns := range test.turns {
			taken := 0
			queue = append(queue, func() bool {
				taken++
				got.note("%c%d", 'A'+i, taken)
				if taken > turns {
					tr.Suspect(true, "A task that has finished is run again. Put it back only if it returned true.")
					tr.Fail("Task %c got turn %d.", 'A'+i, taken)
				}
				return taken < turns
			})
		}
		takeTurns(queue)
		want := strings.Fields(test.want)
		tr.Suspect(len(got) > 0 && got[0] != "A1", "Take tasks from the front of the queue: first in, first out.")
		tr.Suspect(len(got) < len(want), "A task that has more to do never gets another turn. Put it back in the queue.")
		tr.Suspect(slices.IsSorted(got), "Each task runs to its end before the next one starts. After one turn, it goes to the back of the queue.")
		tr.Equal("the order of the turns", got, want)
	}
}

func waiterHandOffExercise() Exercise {
	const starter = `func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	tutorial.ToDo()
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		if yielded := resume(task); yielded != "" {
			queue = append(queue, yielded)
		}
	}
}

tutorial.Check("waiter-hand-off", runWithWaiters)`
	const solution = `func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	waiter := map[string]string{}
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		next := resume(task)
		if next == "" {
			next = waiter[task]
		} else if next != task {
			waiter[next] = task
		}
		if next != "" {
			queue = append(queue, next)
		}
	}
}

tutorial.Check("waiter-hand-off", runWithWaiters)`
	return Exercise{
		ID:       "waiter-hand-off",
		Title:    "Hand the turn back to the waiter",
		Starter:  starter,
		Solution: solution,
		Check:    checkRunWithWaiters,
		Hints: []string{
			"Keep a `map[string]string` from each child to the task that waits for it.",
			"Write in the map when a task yields a name other than its own. Read it when a task finishes.",
			"A task that nobody waits for has no entry, so the map gives \"\". Queue nothing then.",
		},
		Explanation: "A waiting task is in no queue at all. It costs nothing, and only the child's end brings it back.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "never comes back"},
			{edited(starter, "tutorial.ToDo()", "", "append(queue, yielded)", "append(queue, yielded, task)"), "before its child has finished"},
			{edited(solution, " else if next != task {", " else {"), "its own waiter"},
			{edited(solution, `if next != "" {`, "if true {"), "has no waiter"},
			{edited(solution, "append(queue, next)", "append([]string{next}, queue...)"), "back of the queue"},
		},
	}
}

func checkRunWithWaiters(tr *Trial, run func([]string, func(string) string)) {
	for _, test := range []struct {
		about, first string
		yields       map[string][]string
		want         string
	}{
		{"ping, which waits for nap", "ping", map[string][]string{"ping": {"nap"}}, "ping nap ping"},
		{"ping, which waits for a nap that yields itself twice", "ping", map[string][]string{"ping": {"nap"}, "nap": {"nap", "nap"}}, "ping nap nap nap ping"},
		{"host, which waits for cook, which waits for oven", "host", map[string][]string{"host": {"cook"}, "cook": {"oven"}}, "host cook oven cook host"},
		{"ping and pong, which wait for a long and a short nap", "ping pong",
			map[string][]string{"ping": {"long"}, "pong": {"short"}, "long": {"long"}}, "ping pong long short long pong ping"},
		{"cook, which waits for wash and then for chop, beside radio", "cook radio",
			map[string][]string{"cook": {"wash", "chop"}, "radio": {"radio"}}, "cook radio wash radio cook chop cook"},
	} {
		tr.Case("%s", test.about)
		var got diary
		turns, finished, waitsFor := map[string]int{}, map[string]bool{}, map[string]string{}
		want := strings.Fields(test.want)
		run(strings.Fields(test.first), func(task string) string {
			got.note("%s", task)
			child := waitsFor[task]
			early := child != "" && !finished[child]
			tr.Suspect(task == "", "A task that has no waiter ended, and the empty name went into the queue.")
			tr.Suspect(finished[task], "A finished task came back. When a task yields itself, it must not become its own waiter.")
			tr.Suspect(early, "A task was resumed before its child has finished. While it waits, it must be in no queue.")
			if task == "" || finished[task] || early {
				tr.Equal("the order of the turns", got, want)
			}
			if turns[task] == len(test.yields[task]) {
				finished[task] = true
				return ""
			}
			yielded := test.yields[task][turns[task]]
			turns[task]++
			if yielded != task {
				waitsFor[task] = yielded
			}
			return yielded
		})
		tr.Suspect(len(got) < len(want), "A task that yields a child never comes back. Remember who waits for the child, and queue that task when the child finishes.")
		tr.Suspect(true, "Children and woken waiters go to the back of the queue, like everybody else.")
		tr.Equal("the order of the turns", got, want)
	}
}

func stopPolicyExercise() Exercise {
	return Exercise{
		ID:      "stop-policy",
		Title:   "A web server has answered every request so far. Should its loop stop?",
		Starter: `tutorial.Answer("stop-policy", "")`,
		Choices: []Choice{
			{Text: "Yes: an empty queue means that all the work is done.", Why: "It means that there is no work right now. The next request has not arrived yet."},
			{Text: "No: it should wait until it is told to stop.", Right: true,
				Why: "Work can come from outside at any time, so a server runs forever, while a script runs until complete. Only the stop condition differs."},
			{Text: "No: a task should keep yielding, so that the queue is never empty.", Why: "That would work, but it keeps a processor busy doing nothing. A loop can wait with an empty queue."},
		},
		Hints: []string{"Where does a server's next task come from?"},
	}
}

func timersExercise() Exercise {
	const starter = `func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	tutorial.ToDo()
	for now := time.Duration(0); len(tasks) > 0; now += 10 * time.Millisecond {
		idleUntil(now)
		var unfinished []func() (time.Duration, bool)
		for _, turn := range tasks {
			if _, done := turn(); !done {
				unfinished = append(unfinished, turn)
			}
		}
		tasks = unfinished
	}
}

tutorial.Check("timers", runWithTimers)`
	const sorting = "slices.SortStableFunc(timers, func(a, b timer) int { return cmp.Compare(a.at, b.at) })"
	const solution = `func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	type timer struct {
		at   time.Duration
		turn func() (time.Duration, bool)
	}
	var timers []timer
	for _, turn := range tasks {
		timers = append(timers, timer{0, turn})
	}
	for len(timers) > 0 {
		` + sorting + `
		first := timers[0]
		timers = timers[1:]
		idleUntil(first.at)
		if wakeAt, done := first.turn(); !done {
			timers = append(timers, timer{wakeAt, first.turn})
		}
	}
}

tutorial.Check("timers", runWithTimers)`
	return Exercise{
		ID:       "timers",
		Title:    "Replace polling with timers",
		Starter:  starter,
		Solution: solution,
		Check:    checkRunWithTimers,
		Hints: []string{
			"The starter throws `wakeAt` away. Keep it: make a list of pairs, each a wake-up time and a task. Every task starts with time 0.",
			"In each round, take the pair with the earliest time out of the list, call `idleUntil` with that time, and give its task one turn.",
			"If the task is not done, add it to the list again with its new `wakeAt`. `slices.SortStableFunc` can keep the earliest in front.",
		},
		Explanation: "One turn to start, and one for each nap, however long the naps are. Real loops do the same, with a heap in place of the sorted list.",
		Mistakes: []Mistake{
			{edited(starter, "tutorial.ToDo()", ""), "This is polling"},
			{edited(solution, sorting, ""), "idled past"},
			{edited(solution, "idleUntil(first.at)", ""), "clock never moves"},
			{edited(solution, "; !done {", "; !done && first.at == 0 {"), "dropped before it was done"},
		},
	}
}

func checkRunWithTimers(tr *Trial, run func([]func() (time.Duration, bool), func(time.Duration))) {
	const s, mostTurns = time.Second, 20_000
	for _, naps := range [][][]time.Duration{
		{{3 * s}, {2 * s}},
		{{s, 4 * s}, {2 * s, s}, {4 * s}},
		{{}, {7 * s}, {s / 2, s / 2, s / 2}},
		{{time.Hour}, {time.Minute, time.Minute}},
	} {
		tr.Case("tasks A, B, … with the naps %v", naps)
		var now time.Duration
		var got diary
		var tasks []func() (time.Duration, bool)
		due := map[time.Duration]string{}
		turns, late := 0, false
		for i, left := range naps {
			var wakeAt, total time.Duration
			for _, nap := range left {
				total += nap
				due[total] = fmt.Sprintf("%c wakes at %v", 'A'+i, total)
			}
			asleep := false
			tasks = append(tasks, func() (time.Duration, bool) {
				if turns++; turns > mostTurns {
					tr.Suspect(now == 0, "The clock never moves, so nobody wakes. Call `idleUntil` with the earliest wake-up time.")
					tr.Suspect(true, "This is polling. Give a task a turn only when its `wakeAt` has come.")
					tr.Fail("It took more than %d turns.", mostTurns)
				}
				if now < wakeAt {
					return wakeAt, false
				}
				late = late || now > wakeAt
				if asleep {
					got.note("%c wakes at %v", 'A'+i, now)
				}
				if asleep = len(left) > 0; asleep {
					wakeAt, left = now+left[0], left[1:]
				}
				return wakeAt, !asleep
			})
		}
		run(tasks, func(until time.Duration) { now = max(now, until) })

		var want []string
		for _, at := range slices.Sorted(maps.Keys(due)) {
			want = append(want, due[at])
		}
		tr.Suspect(late, "The loop idled past a task's wake-up time. Always go to the earliest one first.")
		tr.Suspect(len(got) < len(want), "A task was dropped before it was done. It may take several naps.")
		tr.Equal("who wakes when", got, want)
		tr.Suspect(true, "This is polling: tasks get turns that they cannot use. Give a task a turn only when its `wakeAt` has come.")
		tr.Equal("the number of turns taken", turns, len(naps)+len(want))
	}
}

func awaitOrYieldExercise() Exercise {
	return Exercise{
		ID:      "await-or-yield",
		Title:   "How does await compare with yield?",
		Starter: `tutorial.Answer("await-or-yield", "")`,
		Choices: []Choice{
			{Text: "They are two spellings of one thing.", Why: "Close, but set the two pings side by side. One has to name its waiter, and gets no result back."},
			{Text: "Await starts a thread, and yield does not.", Why: "Neither lets two tasks run at the same time. Both programs take turns on one loop."},
			{Text: "Await is yield plus the bookkeeping: it notes who waits, and brings back the result.", Right: true,
				Why: "Yield is the bare pause. Await is built on it, and pauses only if there is something to wait for."},
			{Text: "Yield pauses one task, and await pauses the whole program.", Why: "Pong ran while ping was in its await. Only the task that awaits is paused."},
		},
		Hints:       []string{"Compare `yield(Sleep(self, d))` with `err := t.Await(loop.Sleep(d))`. What goes in, and what comes out?"},
		Explanation: "In notebook 03 you build one from the other.",
	}
}

func whoWaitsExercise() Exercise {
	return Exercise{
		ID:      "who-waits",
		Title:   "In ping's `await asyncio.sleep(3)`, who is the waiter?",
		Starter: `tutorial.Answer("who-waits", "")`,
		Choices: []Choice{
			{Text: "The task that is running `ping`.", Right: true,
				Why: "It is the one to be queued again when the sleep ends. Python keeps track of it out of sight; in `t.Await(...)` it is the `t`."},
			{Text: "The sleep.", Why: "The sleep is what is waited for. The waiter is whoever must go on when the sleep ends."},
			{Text: "The event loop.", Why: "The loop wakes waiters up, but is not one. It goes on running other tasks."},
			{Text: "The task that is running `pong`.", Why: "Pong gets to run meanwhile, but it does not care when ping's sleep ends."},
		},
		Hints: []string{"In our own version, what did `Ping` pass to `Sleep` as its waiter?"},
	}
}
