//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func total(shops []func() int) int {
	prices := make([]int, len(shops))
	var wg sync.WaitGroup
	for i, ask := range shops {
		wg.Go(func() { prices[i] = ask() })
	}
	wg.Wait()
	var sum int
	for _, price := range prices {
		sum += price
	}
	return sum
}

func main() {
	tutorial.Check("add-up-safely", total)
}
