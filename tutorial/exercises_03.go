package tutorial

func awaitExercises() []Exercise {
	return []Exercise{
		directAwaitExercise(), spawnedTaskExercise(), sleepZeroExercise(), everyAwaitExercise(), nameTheWaiterExercise(),
		yieldToAwaitExercise(), awaitToYieldExercise(), buildAwaitExercise(), doubleWakeUpExercise(), awaitACallbackExercise(),
	}
}

func directAwaitExercise() Exercise {
	return Exercise{
		ID:    "direct-await",
		Title: "A direct await",
		Starter: `func directAwait(t *loop.Task) error {
	bystander := t.Spawn(says("X"))
	fmt.Println("A")
	t.Await(says("B"))
	fmt.Println("C")
	return t.Await(loop.Join(bystander))
}

tutorial.Predict("direct-await", directAwait, "")`,
		Output: []string{"A", "B", "C", "X"},
		Traps: []Trap{
			{"A X B C", "Awaiting a coroutine does not go back to the loop. It runs the coroutine at once, on the same task."},
			{"A B X C", "The end of an awaited coroutine is no pause either. It returns to its caller, like any function."},
			{"X A B C", "`Spawn` only puts a task in the queue. The task that has the thread keeps it."},
		},
		Hints:       []string{"The bystander runs at the first real pause. Does `says` contain anything that has to wait?"},
		Explanation: "`t.Await(c)` is a function call: `c(t)`. Nothing in `says` waits, so the bystander gets no turn before the `Join`.",
	}
}

func spawnedTaskExercise() Exercise {
	return Exercise{
		ID:    "spawned-task",
		Title: "Awaiting a spawned task",
		Starter: `func spawnedTask(t *loop.Task) error {
	bystander := t.Spawn(says("X"))
	child := t.Spawn(says("B"))
	fmt.Println("A")
	t.Await(loop.Join(child))
	fmt.Println("C")
	return t.Await(loop.Join(bystander))
}

tutorial.Predict("spawned-task", spawnedTask, "")`,
		Output: []string{"A", "X", "B", "C"},
		Traps: []Trap{
			{"A B C X", "Joining a task does not run it. The parent pauses, and the loop takes whoever is first in the queue."},
			{"A B X C", "Joining a task does not move it up the queue. The bystander was there first."},
			{"X B A C", "`Spawn` only puts a task in the queue. The task that has the thread keeps it."},
		},
		Hints:       []string{"Write down the queue at the moment of the first `Join`."},
		Explanation: "The child has not finished, so the parent really pauses. The loop then works through its queue in order: the bystander, and then the child.",
	}
}

func sleepZeroExercise() Exercise {
	return Exercise{
		ID:    "sleep-zero",
		Title: "Sleeping for no time at all",
		Starter: `func sleepZero(t *loop.Task) error {
	bystander := t.Spawn(func(t *loop.Task) error {
		fmt.Println("X")
		t.Await(loop.Sleep(0))
		fmt.Println("Y")
		return nil
	})
	fmt.Println("A")
	t.Await(loop.Sleep(0))
	fmt.Println("B")
	return t.Await(loop.Join(bystander))
}

tutorial.Predict("sleep-zero", sleepZero, "")`,
		Output: []string{"A", "X", "B", "Y"},
		Traps: []Trap{
			{"A B X Y", "`Sleep(0)` has nothing to wait for, but it pauses all the same. That is what it is for."},
			{"A X Y B", "`Sleep(0)` gives the others one turn each, not time to finish. The bystander pauses too, and lands behind the parent."},
		},
		Hints:       []string{"`Sleep(0)` sends its task to the back of the queue. Write down the queue after each one."},
		Explanation: "`Sleep(0)` is the bare yield: go to the back of the queue. It is `yield(self)` of notebook 01.",
	}
}

func everyAwaitExercise() Exercise {
	return Exercise{
		ID:      "every-await",
		Title:   "Does every await give the other tasks a turn?",
		Starter: `tutorial.Answer("every-await", "")`,
		Choices: []Choice{
			{Text: "Yes. That is what await means.", Why: "In the first of the three programs, the bystander did not run at `t.Await(says(\"B\"))`. You may be thinking of JavaScript, where it is true."},
			{Text: "Only an await of a `Sleep`.", Why: "Joining an unfinished task paused too, with no sleep anywhere."},
			{Text: "Every await of a task does, and no await of a coroutine.", Why: "A coroutine that sleeps inside does pause its task, and joining a task that has already finished does not."},
			{Text: "Only one that reaches something which has to wait, however deep down.", Right: true,
				Why: "An await marks a place where the task may pause. A plain coroutine, a finished task and a free lock all go straight through."},
		},
		Hints:       []string{"Go back over the three programs. At which awaits did the bystander get in?"},
		Explanation: "So a loop full of awaits can still starve every other task, and `Sleep(0)` is the cure.",
	}
}

func nameTheWaiterExercise() Exercise {
	return Exercise{
		ID:    "name-the-waiter",
		Title: "Name the waiter at each pause",
		Starter: `func evening(t *loop.Task) error {
	cook := t.Spawn(func(t *loop.Task) error {
		t.Await(boil)
		return t.Await(boil)
	}, loop.WithName("cook"))
	guest := t.Spawn(func(t *loop.Task) error {
		return t.Await(announced(loop.Join(cook)))
	}, loop.WithName("guest"))
	return t.Await(announced(loop.Join(guest)))
}

tutorial.Predict("name-the-waiter", loop.Gather(loop.Named("host", evening)), "")`,
		Output: []string{"host", "cook", "guest", "cook"},
		Traps: []Trap{
			{"host boil guest boil", "`boil` is a coroutine, not a task. It runs on the task that awaits it, and that task is the waiter."},
			{"guest cook cook cook", "Those are the tasks that are waited for. The waiter is the `t` in front of `.Await`."},
			{"host cook cook guest", "The cook's first pause lets the guest run, so the guest's pause comes before the cook's second."},
			{"cook cook guest host", "That is the order in which the waits end. The names are printed when the waits begin."},
			{"cook guest host cook", "`Spawn` only queues. The host reaches its own pause before the other two have started."},
		},
		Hints: []string{
			"There are four pauses, and three tasks: `host`, `cook` and `guest`.",
			"At each `announced`, ask which task's `t` has been passed down to it.",
		},
		Explanation: "The waiter is always a task: the one whose `t` was handed down to the pause, through however many coroutines.",
	}
}
