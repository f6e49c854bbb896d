//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func serve(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error {
	var staff []*loop.Task
	for range cooks {
		staff = append(staff, t.Spawn(func(t *loop.Task) error {
			for {
				order, err := orders.Get(t)
				if err != nil {
					return err
				}
				if err := cook(order)(t); err != nil {
					return err
				}
			}
		}))
	}
	var failure error
	for _, member := range staff {
		if err := t.Await(loop.Join(member)); failure == nil && !errors.Is(err, loop.ErrQueueShutDown) {
			failure = err
		}
		if failure != nil {
			for _, member := range staff {
				member.Cancel()
			}
		}
	}
	return failure
}

func main() {
	tutorial.Check("share-the-orders", serve)
}
