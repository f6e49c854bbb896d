//go:build ignore

// Feedback: move 5 comes after the end

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func main() {
	tutorial.Check("halt-the-kitchen", kitchen, "2, 3, 2, 2, 1")
}

func kitchen() {
	var pan, knife sync.Mutex
	ann := func() {
		pan.Lock()
		knife.Lock()
		knife.Unlock()
		pan.Unlock()
	}
	bob := func() {
		knife.Lock()
		pan.Lock()
		pan.Unlock()
		knife.Unlock()
	}
	var wg sync.WaitGroup
	wg.Go(ann)
	wg.Go(bob)
	wg.Wait()
}
