//go:build ignore

// Feedback: before its child `nap` had ended

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		if yielded := resume(task); yielded != "" {
			queue = append(queue, yielded, task)
		}
	}
}

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
