//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func total(shops []func() int) int {
	tutorial.ToDo()
	sum := 0
	var wg sync.WaitGroup
	for _, ask := range shops {
		wg.Go(func() {
			price := ask()
			sum += price
		})
	}
	wg.Wait()
	return sum
}

func main() {
	tutorial.Check("add-up-safely", total)
}
