//go:build ignore

// Feedback: no tool in common

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	for _, tool := range tools {
		tool.Lock()
		defer tool.Unlock()
	}
	work()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
