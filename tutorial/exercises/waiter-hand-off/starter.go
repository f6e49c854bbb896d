//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	tutorial.ToDo()
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		if yielded := resume(task); yielded != "" {
			queue = append(queue, yielded)
		}
	}
}

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
