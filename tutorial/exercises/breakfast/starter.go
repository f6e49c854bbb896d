//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	tutorial.ToDo()
	if err := t.Await(coffee); err != nil {
		return err
	}
	if err := t.Await(eggs); err != nil {
		return err
	}
	return t.Await(bread)
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
