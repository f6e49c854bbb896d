//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func main() {
	race := loop.Gather(runner("tortoise", 9*time.Minute), runner("hare", time.Minute))

	tutorial.Predict("who-is-first", race, "")
}

// What stands below main is not in the cell. It stands in for the page's earlier cells.
func runner(name string, takes time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		err := t.Await(loop.Sleep(takes))
		fmt.Println(name)
		return err
	}
}
