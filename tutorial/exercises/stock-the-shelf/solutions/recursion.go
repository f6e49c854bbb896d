//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stock(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error {
	if loaves == 0 {
		shelf.Shutdown(false)
		return nil
	}
	loaf, err := bake(t)
	if err == nil {
		err = shelf.Put(loaf)(t)
	}
	if err != nil {
		shelf.Shutdown(false)
		return err
	}
	return stock(t, shelf, loaves-1, bake)
}

func main() {
	tutorial.Check("stock-the-shelf", stock)
}
