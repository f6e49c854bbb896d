//go:build ignore

// Feedback: was lost

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	future := loop.NewFuture[string]()
	order(func(pizza string, err error) {
		future.Resolve(pizza)
	})
	return loop.Await(t, future.Result)
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
