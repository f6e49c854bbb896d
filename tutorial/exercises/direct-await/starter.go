//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func directAwait(t *loop.Task) error {
	bystander := t.Spawn(says("X"))
	fmt.Println("A")
	t.Await(says("B"))
	fmt.Println("C")
	return t.Await(loop.Join(bystander))
}

func main() {
	tutorial.Predict("direct-await", directAwait, "")
}

// The page declares this above the exercise.

func says(word string) loop.Coro {
	return func(*loop.Task) error {
		fmt.Println(word)
		return nil
	}
}
