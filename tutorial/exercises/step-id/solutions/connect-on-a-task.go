//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		connecting := t.Spawn(connect)
		id := nextID()
		if err := t.Await(loop.Join(connecting)); err != nil {
			return fmt.Errorf("step %d: %w", id, err)
		}
		return t.Await(work(id))
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
