//go:build ignore

// Feedback: Look at the IDs

package main

import (
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/tutorial"
)

func runSteps(steps []func(id int)) {
	var lastID atomic.Int64
	var wg sync.WaitGroup
	for _, step := range steps {
		wg.Go(func() { step(int(lastID.Add(1))) })
	}
	wg.Wait()
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}
