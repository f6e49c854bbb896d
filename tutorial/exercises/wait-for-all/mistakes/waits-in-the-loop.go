//go:build ignore

// Feedback: Likely cause: Each call begins only when the one before it has ended.

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	var wg sync.WaitGroup
	for _, job := range jobs {
		wg.Go(job)
		wg.Wait()
	}
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
