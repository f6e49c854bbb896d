//go:build ignore

// Feedback: deadlock

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	tools[b].Lock()
	defer tools[b].Unlock()
	tools[a].Lock()
	defer tools[a].Unlock()
	work()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
