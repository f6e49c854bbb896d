//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func withTools(tools []*sync.Mutex, a, b int, work func()) {
	first, second := tools[min(a, b)], tools[max(a, b)]
	first.Lock()
	defer first.Unlock()
	second.Lock()
	defer second.Unlock()
	work()
}

func main() {
	tutorial.Check("lock-in-order", withTools)
}
