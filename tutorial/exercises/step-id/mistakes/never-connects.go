//go:build ignore

// Feedback: what had happened

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		id := nextID()
		return t.Await(work(id))
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
