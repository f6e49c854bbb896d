//go:build ignore

// Feedback: was lost

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	prices := make([]int, len(shops))
	var asks []loop.Coro
	var err error
	for i, shop := range shops {
		asks = append(asks, func(t *loop.Task) error { prices[i], err = price(t, shop); return nil })
	}
	if e := t.Await(loop.Gather(asks...)); e != nil {
		return nil, e
	}
	return prices, err
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
