//go:build ignore

// Feedback: Tool 1 was still locked

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	tools[min(a, b)].Lock()
	tools[max(a, b)].Lock()
	work()
	tools[min(a, b)].Unlock()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
