//go:build ignore

// Feedback: before its child `long` had ended

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	var waiters []string
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		switch next := resume(task); {
		case next == task:
			queue = append(queue, task)
		case next != "":
			waiters, queue = append(waiters, task), append(queue, next)
		case len(waiters) > 0:
			last := len(waiters) - 1
			waiters, queue = waiters[:last], append(queue, waiters[last])
		}
	}
}

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
