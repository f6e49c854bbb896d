//go:build ignore

// Feedback: Look at the balance

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func carelessDeposit(t *loop.Task, balance *int, amount int, approve loop.Coro) error {
	if err := t.Await(approve); err != nil {
		return err
	}
	*balance = 100 + amount
	return nil
}

func main() {
	tutorial.Check("lose-an-update", carelessDeposit)
}
