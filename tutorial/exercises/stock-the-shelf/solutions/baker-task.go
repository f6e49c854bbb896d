//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stock(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error {
	baker := func(t *loop.Task) error {
		for range loaves {
			loaf, err := loop.Await(t, bake)
			if err != nil {
				return fmt.Errorf("baking: %w", err)
			}
			if err := t.Await(shelf.Put(loaf)); err != nil {
				return err
			}
		}
		return nil
	}
	defer shelf.Shutdown(false)
	return t.Await(loop.Gather(baker))
}

func main() {
	tutorial.Check("stock-the-shelf", stock)
}
