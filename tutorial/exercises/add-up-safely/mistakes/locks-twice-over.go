//go:build ignore

// Feedback: Look at the total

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
			seen := sum
			mu.Unlock()
			mu.Lock()
			sum = seen + price
			mu.Unlock()
		})
	}
	wg.Wait()
	return sum
}

func main() {
	tutorial.Check("add-up-safely", total)
}
