//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func carelessDeposit(t *loop.Task, balance *int, amount int, approve loop.Coro) error {
	total := *balance + amount
	err := t.Await(approve)
	if err == nil {
		*balance = total
	}
	return err
}

func main() {
	tutorial.Check("lose-an-update", carelessDeposit)
}
