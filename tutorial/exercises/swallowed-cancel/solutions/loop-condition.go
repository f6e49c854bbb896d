//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func retry(attempts int, call loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		err := t.Await(call)
		for tried := 1; tried < attempts && err != nil && !errors.Is(err, loop.ErrCancelled); tried++ {
			err = t.Await(call)
		}
		return err
	}
}

func main() {
	tutorial.Check("swallowed-cancel", retry)
}
