//go:build ignore

package main

import (
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/tutorial"
)

func serve(orders []int, cooks int, cook func(order int)) {
	var taken atomic.Int64
	var wg sync.WaitGroup
	for range cooks {
		wg.Go(func() {
			for {
				n := int(taken.Add(1))
				if n > len(orders) {
					return
				}
				cook(orders[n-1])
			}
		})
	}
	wg.Wait()
}

func main() {
	tutorial.Check("worker-pool", serve)
}
