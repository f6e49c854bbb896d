//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	for len(queue) > 0 {
		var next []func() bool
		for _, task := range queue {
			if task() {
				next = append(next, task)
			}
		}
		queue = next
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
