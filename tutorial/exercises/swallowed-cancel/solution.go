//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func retry(attempts int, call loop.Coro) loop.Coro {
	return func(t *loop.Task) (err error) {
		for range attempts {
			if err = t.Await(call); err == nil || errors.Is(err, loop.ErrCancelled) {
				return err
			}
		}
		return err
	}
}

func main() {
	tutorial.Check("swallowed-cancel", retry)
}
