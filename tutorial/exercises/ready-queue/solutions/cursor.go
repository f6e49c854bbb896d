//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	for next := 0; next < len(queue); next++ {
		if more := queue[next](); more {
			queue = append(queue, queue[next])
		}
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
