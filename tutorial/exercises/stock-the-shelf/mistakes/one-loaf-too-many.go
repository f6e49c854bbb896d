//go:build ignore

// Feedback: one too many

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stock(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error {
	defer shelf.Shutdown(false)
	for n := 0; ; n++ {
		loaf, err := loop.Await(t, bake)
		if err != nil || n == loaves {
			return err
		}
		if err := t.Await(shelf.Put(loaf)); err != nil {
			return err
		}
	}
}

func main() {
	tutorial.Check("stock-the-shelf", stock)
}
