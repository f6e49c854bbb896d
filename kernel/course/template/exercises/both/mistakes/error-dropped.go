//go:build ignore

// Feedback: `out of order` was lost

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func both(t *loop.Task, a, b loop.Coro) error {
	t.Await(loop.Gather(a, b))
	return nil
}

func main() {
	tutorial.Check("both", both)
}
