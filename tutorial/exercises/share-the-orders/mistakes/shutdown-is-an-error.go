//go:build ignore

// Feedback: the error

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	worker := func(t *loop.Task) error {
		for {
			order, err := loop.Await(t, orders.Get)
			if err != nil {
				return err
			}
			if err := t.Await(cook(order)); err != nil {
				return err
			}
		}
	}
	return t.Await(loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		for range cooks {
			g.Spawn(worker)
		}
		return nil
	}))
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
