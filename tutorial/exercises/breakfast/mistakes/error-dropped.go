//go:build ignore

// Feedback: `out of order` was lost

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	t.Await(loop.Gather(coffee, eggs, bread))
	return nil
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
