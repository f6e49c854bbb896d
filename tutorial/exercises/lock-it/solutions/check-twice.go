//go:build ignore

package main

import (
	"errors"
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func bookSeat(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error {
	soldOut := errors.New("sold out")
	if *seats == 0 {
		return soldOut
	}
	if err := lock.Acquire(t); err != nil {
		return err
	}
	defer lock.Release()
	if *seats == 0 {
		return soldOut
	}
	if err := pay(t); err != nil {
		return fmt.Errorf("paying: %w", err)
	}
	*seats--
	return nil
}

func main() {
	tutorial.Check("lock-it", bookSeat)
}
