//go:build ignore

// Feedback: returned before

package main

import "github.com/loopbook/loopbook/tutorial"

func serve(orders []int, cooks int, cook func(order int)) {
	queue := make(chan int)
	for range cooks {
		go func() {
			for order := range queue {
				cook(order)
			}
		}()
	}
	for _, order := range orders {
		queue <- order
	}
	close(queue)
}

func main() {
	tutorial.Check("worker-pool", serve)
}
