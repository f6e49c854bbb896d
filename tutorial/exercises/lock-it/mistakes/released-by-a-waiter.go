//go:build ignore

// Feedback: although another buyer held it

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
	defer lock.Release()
	if err := t.Await(lock.Acquire); err != nil {
		return err
	}
	if *seats == 0 {
		return errors.New("sold out")
	}
	if err := t.Await(pay); err != nil {
		return err
	}
	*seats--
	return nil
}

func main() {
	tutorial.Check("lock-it", bookSeat)
}
