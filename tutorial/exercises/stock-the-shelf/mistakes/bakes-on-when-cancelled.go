//go:build ignore

// Feedback: Loaf 3 was begun before loaf 2

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stock(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error {
	defer shelf.Shutdown(false)
	var failure error
	for range loaves {
		loaf, err := loop.Await(t, bake)
		if err != nil {
			return err
		}
		failure = errors.Join(failure, t.Await(shelf.Put(loaf)))
	}
	return failure
}

func main() {
	tutorial.Check("stock-the-shelf", stock)
}
