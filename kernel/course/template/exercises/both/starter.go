//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func both(t *loop.Task, a, b loop.Coro) error {
	tutorial.ToDo()
	return errors.Join(t.Await(a), t.Await(b))
}

func main() {
	tutorial.Check("both", both)
}
