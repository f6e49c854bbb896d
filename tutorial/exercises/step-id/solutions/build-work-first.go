//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func numberedStep(nextID func() int, connect loop.Coro, work func(id int) loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		job := work(nextID())
		if err := t.Await(connect); err != nil {
			return err
		}
		return t.Await(job)
	}
}

func main() {
	tutorial.Check("step-id", numberedStep)
}
