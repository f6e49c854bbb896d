//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func cancelProgram(t *loop.Task) error {
	child := t.Spawn(func(t *loop.Task) error {
		fmt.Println("A")
		err := t.Await(loop.Sleep(time.Hour))
		fmt.Println("B")
		return err
	})
	t.Await(loop.Sleep(time.Second))
	child.Cancel()
	fmt.Println("C")
	t.Await(loop.Wait(loop.AllDone, child))
	fmt.Println("D")
	return nil
}

func main() {
	tutorial.Predict("cancel-order", cancelProgram, "")
}
