//go:build ignore

// Feedback: It does not wait

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	var result string
	order(func(pizza string, err error) { result = pizza })
	for result == "" {
		t.Await(loop.Sleep(0))
	}
	return result, nil
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
