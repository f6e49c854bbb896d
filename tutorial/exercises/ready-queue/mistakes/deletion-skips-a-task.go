//go:build ignore

// Feedback: the order of the turns

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	for len(queue) > 0 {
		for i := 0; i < len(queue); i++ {
			if !queue[i]() {
				queue = append(queue[:i], queue[i+1:]...)
			}
		}
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
