//go:build ignore

// Feedback: Likely cause: `loop.Run` starts a loop of its own

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	return loop.Run(loop.Gather(coffee, eggs, bread))
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
