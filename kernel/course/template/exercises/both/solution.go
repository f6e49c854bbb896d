//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func both(t *loop.Task, a, b loop.Coro) error {
	return t.Await(loop.Gather(a, b))
}

func main() {
	tutorial.Check("both", both)
}
