//go:build ignore

// Feedback: returned before `jobs[0]` had been called

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	var wg sync.WaitGroup
	for _, job := range jobs {
		go func() {
			wg.Add(1)
			defer wg.Done()
			job()
		}()
	}
	wg.Wait()
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
