//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	return t.Await(loop.Gather(coffee, eggs, bread))
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
