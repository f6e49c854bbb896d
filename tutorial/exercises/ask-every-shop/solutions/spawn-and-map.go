//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	byShop := map[string]int{}
	var tasks []*loop.Task
	for _, shop := range shops {
		tasks = append(tasks, t.Spawn(func(child *loop.Task) error {
			p, err := price(child, shop)
			byShop[shop] = p
			return err
		}))
	}
	var prices []int
	for i, task := range tasks {
		if err := t.Await(loop.Join(task)); err != nil {
			return nil, err
		}
		prices = append(prices, byShop[shops[i]])
	}
	return prices, nil
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
