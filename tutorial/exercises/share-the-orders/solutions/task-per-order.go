//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	busy := loop.NewQueue[bool](cooks) // holds a value for each cook who is taken
	return t.Await(loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		for {
			if err := t.Await(busy.Put(true)); err != nil {
				return err
			}
			order, err := loop.Await(t, orders.Get)
			if errors.Is(err, loop.ErrQueueShutDown) {
				return nil
			}
			if err != nil {
				return err
			}
			g.Spawn(func(t *loop.Task) error {
				if err := t.Await(cook(order)); err != nil {
					return err
				}
				_, err := loop.Await(t, busy.Get)
				return err
			})
		}
	}))
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
