//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	for i, tool := range tools {
		if i == a || i == b {
			tool.Lock()
			defer tool.Unlock()
		}
	}
	work()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
