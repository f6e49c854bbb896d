//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	var wg sync.WaitGroup
	wg.Add(len(jobs))
	for _, job := range jobs {
		go func() {
			job()
			wg.Done()
		}()
	}
	wg.Wait()
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
