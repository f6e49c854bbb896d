//go:build ignore

// Feedback: as long as the three waits in a row

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {
	return errors.Join(t.Await(coffee), t.Await(eggs), t.Await(bread))
}

func main() {
	tutorial.Check("breakfast", breakfast)
}
