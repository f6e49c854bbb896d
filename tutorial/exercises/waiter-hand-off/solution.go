//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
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

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
