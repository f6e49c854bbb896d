//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runSteps(steps []func(id int)) {
	var lastID int
	var wg sync.WaitGroup
	for _, step := range steps {
		numbered := make(chan bool)
		wg.Go(func() {
			lastID++
			id := lastID
			close(numbered)
			step(id)
		})
		<-numbered
	}
	wg.Wait()
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}
