//go:build ignore

// Feedback: when the step was built

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	id := nextID()
	return func(t *loop.Task) error {
		if err := t.Await(connect); err != nil {
			return err
		}
		return t.Await(work(id))
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
