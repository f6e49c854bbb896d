//go:build ignore

// Feedback: Look at how long it took

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func serve(orders []int, cooks int, cook func(order int)) {
	var wg sync.WaitGroup
	for first := range cooks {
		wg.Go(func() {
			for i := first; i < len(orders); i += cooks {
				cook(orders[i])
			}
		})
	}
	wg.Wait()
}

func main() {
	tutorial.Check("worker-pool", serve)
}
