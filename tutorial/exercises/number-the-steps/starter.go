//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runSteps(steps []func(id int)) {
	tutorial.ToDo()
	lastID := 0
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, step := range steps {
		wg.Go(func() {
			mu.Lock()
			lastID++
			id := lastID
			mu.Unlock()
			step(id)
		})
	}
	wg.Wait()
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}
