//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func carelessDeposit(t *loop.Task, balance *int, amount int, approve loop.Coro) error {
	if err := t.Await(approve); err != nil {
		return err
	}
	seen := *balance
	writer := t.Spawn(func(*loop.Task) error {
		*balance = seen + amount
		return nil
	})
	return t.Await(loop.Join(writer))
}

func main() {
	tutorial.Check("lose-an-update", carelessDeposit)
}
