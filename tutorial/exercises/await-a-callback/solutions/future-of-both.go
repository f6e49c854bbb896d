//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	type delivery struct {
		pizza string
		err   error
	}
	door := loop.NewFuture[delivery]()
	order(func(pizza string, err error) { door.Resolve(delivery{pizza, err}) })
	got, err := loop.Await(t, door.Result)
	if err != nil {
		return "", err
	}
	return got.pizza, got.err
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
