//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	tutorial.ToDo()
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
	return t.Await(worker)
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
