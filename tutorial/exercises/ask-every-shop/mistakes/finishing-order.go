//go:build ignore

// Feedback: Likely cause: The prices are in the order in which the shops answered

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	var prices []int
	var asks []loop.Coro
	for _, shop := range shops {
		asks = append(asks, func(t *loop.Task) error {
			p, err := price(t, shop)
			prices = append(prices, p)
			return err
		})
	}
	err := t.Await(loop.Gather(asks...))
	return prices, err
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
