//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	if len(jobs) == 0 {
		return
	}
	var wg sync.WaitGroup
	wg.Go(jobs[0])
	runAll(jobs[1:])
	wg.Wait()
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
