//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	parents := make(map[string]string)
	for i := 0; i < len(queue); i++ {
		task := queue[i]
		switch yielded := resume(task); yielded {
		case task:
			queue = append(queue, task)
		case "":
			if parent := parents[task]; parent != "" {
				queue = append(queue, parent)
			}
		default:
			parents[yielded] = task
			queue = append(queue, yielded)
		}
	}
}

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
