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
	if err := t.Await(loop.Sleep(0)); err != nil {
		return err
	}
	*balance = seen + amount
	return nil
}

func main() {
	tutorial.Check("lose-an-update", carelessDeposit)
}
