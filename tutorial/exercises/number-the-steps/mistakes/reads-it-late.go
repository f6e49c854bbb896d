//go:build ignore

// Feedback: data race

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runSteps(steps []func(id int)) {
	lastID := 0
	var wg sync.WaitGroup
	for _, step := range steps {
		lastID++
		wg.Go(func() { step(lastID) })
	}
	wg.Wait()
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}
