//go:build ignore

// Feedback: one of those that it was given is nil

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	asks := make([]loop.Async[int], len(shops))
	for _, shop := range shops {
		asks = append(asks, func(t *loop.Task) (int, error) { return price(t, shop) })
	}
	return loop.Await(t, loop.Collect(asks...))
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
