//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

var rack sync.Mutex

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	rack.Lock()
	tools[a].Lock()
	tools[b].Lock()
	rack.Unlock()
	work()
	tools[a].Unlock()
	tools[b].Unlock()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
