//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	if len(queue) == 0 {
		return
	}
	first, rest := queue[0], queue[1:]
	if first() {
		rest = append(rest, first)
	}
	takeTurns(rest)
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}
