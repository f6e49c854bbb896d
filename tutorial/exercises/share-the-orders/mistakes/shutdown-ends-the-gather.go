//go:build ignore

// Feedback: the orders that were ready

package main

import (
	"errors"
	"slices"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	worker := func(t *loop.Task) error {
		for {
			o, err := loop.Await(t, orders.Get)
			if err != nil {
				return err
			}
			if err := t.Await(cook(o)); err != nil {
				return err
			}
		}
	}
	err := t.Await(loop.Gather(slices.Repeat([]loop.Coro{worker}, cooks)...))
	if errors.Is(err, loop.ErrQueueShutDown) {
		return nil
	}
	return err
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
