//go:build ignore

// Feedback: deadlock

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	var wg sync.WaitGroup
	for _, job := range jobs {
		wg.Add(1)
		go job()
	}
	wg.Wait()
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
