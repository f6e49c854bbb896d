//go:build ignore

// Feedback: the shelf is not shut down

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stock(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error {
	for range loaves {
		loaf, err := loop.Await(t, bake)
		if err != nil {
			return err
		}
		if err := t.Await(shelf.Put(loaf)); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	tutorial.Check("stock-the-shelf", stock)
}
