//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	food := loop.Gather(bread, eggs)
	if err := t.Await(loop.Gather(food, coffee)); err != nil {
		return fmt.Errorf("no breakfast: %w", err)
	}
	return nil
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
