//go:build ignore

// Feedback: Likely cause: Your error has the text of `loop.ErrCancelled`

package main

import (
	"errors"
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func retry(attempts int, call loop.Coro) loop.Coro {
	return func(t *loop.Task) (err error) {
		for range attempts {
			if err = t.Await(call); err == nil {
				return nil
			}
			if errors.Is(err, loop.ErrCancelled) {
				return fmt.Errorf("gave up: %v", err)
			}
		}
		return err
	}
}

func main() {
	tutorial.Check("swallowed-cancel", retry)
}
