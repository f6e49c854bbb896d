//go:build ignore

// Feedback: the most orders that were cooked at once

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	worker := func(t *loop.Task) error {
		for {
			order, err := loop.Await(t, orders.Get)
			if errors.Is(err, loop.ErrQueueShutDown) {
				return nil
			}
			if err != nil {
				return err
			}
			if err := t.Await(cook(order)); err != nil {
				return err
			}
		}
	}
	return t.Await(worker)
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
