//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	tutorial.ToDo()
	tools[a].Lock()
	defer tools[a].Unlock()
	tools[b].Lock()
	defer tools[b].Unlock()
	work()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
