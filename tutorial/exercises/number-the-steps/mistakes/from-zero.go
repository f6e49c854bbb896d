//go:build ignore

// Feedback: Look at the IDs

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runSteps(steps []func(id int)) {
	var wg sync.WaitGroup
	for i, step := range steps {
		wg.Go(func() { step(i) })
	}
	wg.Wait()
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}
