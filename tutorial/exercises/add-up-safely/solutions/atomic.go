//go:build ignore

package main

import (
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/tutorial"
)

func total(shops []func() int) int {
	var sum atomic.Int64
	var wg sync.WaitGroup
	for _, ask := range shops {
		wg.Go(func() { sum.Add(int64(ask())) })
	}
	wg.Wait()
	return int(sum.Load())
}

func main() {
	tutorial.Check("add-up-safely", total)
}
