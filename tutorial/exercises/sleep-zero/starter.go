//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func sleepZero(t *loop.Task) error {
	bystander := t.Spawn(func(t *loop.Task) error {
		fmt.Println("X")
		t.Await(loop.Sleep(0))
		fmt.Println("Y")
		return nil
	})
	fmt.Println("A")
	t.Await(loop.Sleep(0))
	fmt.Println("B")
	return t.Await(loop.Join(bystander))
}

func main() {
	tutorial.Predict("sleep-zero", sleepZero, "")
}
