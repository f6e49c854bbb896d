//go:build ignore

// Feedback: `bread` was started twice

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	return t.Await(loop.Gather(coffee, eggs, bread, bread))
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
