//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	for len(queue) > 0 {
		task := queue[0]
		queue = queue[1:]
		if task() {
			queue = append(queue, task)
		}
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
