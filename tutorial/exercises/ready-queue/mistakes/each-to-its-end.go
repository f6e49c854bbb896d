//go:build ignore

// Feedback: the order of the turns

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	for _, task := range queue {
		for task() {
		}
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
