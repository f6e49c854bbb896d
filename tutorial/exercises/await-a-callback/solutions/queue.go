//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	var failure error
	hatch := loop.NewQueue[string](0)
	order(func(pizza string, err error) {
		failure = err
		hatch.TryPut(pizza)
	})
	pizza, err := loop.Await(t, hatch.Get)
	return pizza, errors.Join(err, failure)
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
