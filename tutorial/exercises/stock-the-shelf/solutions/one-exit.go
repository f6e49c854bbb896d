//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stock(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error {
	var err error
	for n := 0; n < loaves && err == nil; n++ {
		var loaf int
		if loaf, err = loop.Await(t, bake); err == nil {
			err = t.Await(shelf.Put(loaf))
		}
	}
	shelf.Shutdown(false)
	return err
}

func main() {
	tutorial.Check("stock-the-shelf", stock)
}
