//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func serve(orders []int, cooks int, cook func(order int)) {
	queue := make(chan int, len(orders))
	for _, order := range orders {
		queue <- order
	}
	close(queue)
	done := make(chan bool)
	for range cooks {
		go func() {
			for order := range queue {
				cook(order)
			}
			done <- true
		}()
	}
	for range cooks {
		<-done
	}
}

func main() {
	tutorial.Check("worker-pool", serve)
}
