//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) (err error) {
		id := nextID()
		if err = connect(t); err == nil {
			err = work(id)(t)
		}
		return err
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
