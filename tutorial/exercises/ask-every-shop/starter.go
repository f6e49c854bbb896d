//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	tutorial.ToDo()
	var prices []int
	for _, shop := range shops {
		p, err := price(t, shop)
		if err != nil {
			return nil, err
		}
		prices = append(prices, p)
	}
	return prices, nil
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
