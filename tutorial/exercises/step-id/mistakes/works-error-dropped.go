//go:build ignore

// Feedback: was lost

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		id := nextID()
		if err := t.Await(connect); err != nil {
			return err
		}
		t.Await(work(id))
		return nil
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
