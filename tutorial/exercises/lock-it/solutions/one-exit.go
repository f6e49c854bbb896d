//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
	err := t.Await(lock.Acquire)
	if err != nil {
		return err
	}
	if *seats < 1 {
		err = errors.New("no seats left")
	} else if err = t.Await(pay); err == nil {
		*seats--
	}
	lock.Release()
	return err
}

func main() {
	tutorial.Check("lock-it", bookSeat)
}
