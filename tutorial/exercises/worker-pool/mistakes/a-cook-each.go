//go:build ignore

// Feedback: Look at the most orders

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func serve(orders []int, cooks int, cook func(order int)) {
	var wg sync.WaitGroup
	for _, order := range orders {
		wg.Go(func() { cook(order) })
	}
	wg.Wait()
}

func main() {
	tutorial.Check("worker-pool", serve)
}
