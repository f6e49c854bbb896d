//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	tasks := []*loop.Task{t.Spawn(coffee), t.Spawn(eggs), t.Spawn(bread)}
	var first error
	for _, task := range tasks {
		if err := t.Await(loop.Join(task)); first == nil {
			first = err
		}
	}
	return first
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
