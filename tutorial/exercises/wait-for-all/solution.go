//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	var wg sync.WaitGroup
	for _, job := range jobs {
		wg.Go(job)
	}
	wg.Wait()
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
