//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func serve(orders []int, cooks int, cook func(order int)) {
	busy := make(chan bool, cooks)
	var wg sync.WaitGroup
	for _, order := range orders {
		wg.Go(func() {
			busy <- true
			cook(order)
			<-busy
		})
	}
	wg.Wait()
}

func main() {
	tutorial.Check("worker-pool", serve)
}
