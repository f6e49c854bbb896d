//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func retry(attempts int, call loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		var failures []error
		for range attempts {
			switch err := call(t); {
			case err == nil:
				return nil
			case errors.Is(err, loop.ErrCancelled):
				return loop.ErrCancelled
			default:
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	}
}

func main() {
	tutorial.Check("swallowed-cancel", retry)
}
