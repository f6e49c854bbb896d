//go:build ignore

// Feedback: the order of the turns

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	for len(queue) > 0 {
		task := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if task() {
			queue = append(queue, task)
		}
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
