//go:build ignore

// Feedback: after a timer

package main

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	var result string
	order(func(pizza string, err error) { result = pizza })
	for result == "" {
		t.Await(loop.Sleep(time.Second))
	}
	return result, nil
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
