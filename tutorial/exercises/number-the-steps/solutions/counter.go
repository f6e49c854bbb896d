//go:build ignore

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
		id := lastID
		wg.Go(func() { step(id) })
	}
	wg.Wait()
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}
