//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	prices := make([]int, len(shops))
	var asks []loop.Coro
	for i, shop := range shops {
		asks = append(asks, func(t *loop.Task) (err error) {
			prices[i], err = price(t, shop)
			return err
		})
	}
	return prices, t.Await(loop.Gather(asks...))
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
