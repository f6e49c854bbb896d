//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
	if *seats == 0 {
		return errors.New("sold out")
	}
	*seats--
	err := t.Await(pay)
	if err != nil {
		*seats++
	}
	return err
}

func main() {
	tutorial.Check("lock-it", bookSeat)
}
