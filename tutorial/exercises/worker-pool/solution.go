//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func serve(orders []int, cooks int, cook func(order int)) {
	queue := make(chan int)
	var wg sync.WaitGroup
	for range cooks {
		wg.Go(func() {
			for order := range queue {
				cook(order)
			}
		})
	}
	for _, order := range orders {
		queue <- order
	}
	close(queue)
	wg.Wait()
}

func main() {
	tutorial.Check("worker-pool", serve)
}
