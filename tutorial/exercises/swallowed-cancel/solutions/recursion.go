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
		if err == nil || attempts <= 1 || errors.Is(err, loop.ErrCancelled) {
			return err
		}
		return t.Await(retry(attempts-1, call))
	}
}

func main() {
	tutorial.Check("swallowed-cancel", retry)
}
