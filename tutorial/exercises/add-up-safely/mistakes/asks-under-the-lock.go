//go:build ignore

// Feedback: Likely cause: Each call begins only when the one before it has ended.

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
			mu.Lock()
			defer mu.Unlock()
			sum += ask()
		})
	}
	wg.Wait()
	return sum
}

func main() {
	tutorial.Check("add-up-safely", total)
}
