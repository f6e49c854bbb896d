//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	return t.Await(loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		g.Spawn(coffee)
		g.Spawn(eggs)
		g.Spawn(bread)
		return nil
	}))
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
