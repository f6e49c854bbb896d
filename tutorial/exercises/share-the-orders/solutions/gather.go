//go:build ignore

package main

import (
	"errors"
	"slices"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	worker := func(t *loop.Task) (err error) {
		for err == nil {
			var order int
			if order, err = loop.Await(t, orders.Get); err == nil {
				err = t.Await(cook(order))
			}
		}
		if errors.Is(err, loop.ErrQueueShutDown) {
			return nil
		}
		return err
	}
	return t.Await(loop.Gather(slices.Repeat([]loop.Coro{worker}, cooks)...))
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
