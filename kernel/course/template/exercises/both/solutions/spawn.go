//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func both(t *loop.Task, a, b loop.Coro) error {
	first := t.Spawn(a)
	err := t.Await(b)
	return errors.Join(t.Await(loop.Join(first)), err)
}

func main() {
	tutorial.Check("both", both)
}
