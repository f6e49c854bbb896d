//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	if a < b {
		a, b = b, a
	}
	tools[a].Lock()
	tools[b].Lock()
	work()
	tools[a].Unlock()
	tools[b].Unlock()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
