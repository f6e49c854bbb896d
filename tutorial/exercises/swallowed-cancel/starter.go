//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func retry(attempts int, call loop.Coro) loop.Coro {
	return func(t *loop.Task) (err error) {
		tutorial.ToDo()
		for range attempts {
			if err = t.Await(call); err == nil {
				return nil
			}
		}
		return err
	}
}

func main() {
	tutorial.Check("swallowed-cancel", retry)
}
