//go:build ignore

// Feedback: and then began to pay

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
	t.Await(lock.Acquire)
	defer lock.Release()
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
