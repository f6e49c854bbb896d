//go:build ignore

// Feedback: Tool 1 was not locked

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	first := tools[min(a, b)]
	first.Lock()
	defer first.Unlock()
	work()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
