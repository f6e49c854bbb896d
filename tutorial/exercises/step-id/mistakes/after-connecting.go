//go:build ignore

// Feedback: Likely cause: The ID is taken after the await

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		if err := t.Await(connect); err != nil {
			return err
		}
		return t.Await(work(nextID()))
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
