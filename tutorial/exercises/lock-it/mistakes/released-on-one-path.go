//go:build ignore

// Feedback: the lock is still held

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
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
	lock.Release()
	return nil
}

func main() {
	tutorial.Check("lock-it", bookSeat)
}
