//go:build ignore

// Feedback: deadlock

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func total(shops []func() int) int {
	sum := 0
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, ask := range shops {
		wg.Go(func() {
			price := ask()
			mu.Lock()
			sum += price
		})
	}
	wg.Wait()
	return sum
}

func main() {
	tutorial.Check("add-up-safely", total)
}
