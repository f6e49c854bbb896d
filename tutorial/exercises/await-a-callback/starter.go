//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	tutorial.ToDo()
	var result string
	order(func(pizza string, err error) { result = pizza })
	return result, nil
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
