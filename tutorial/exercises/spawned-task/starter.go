//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func spawnedTask(t *loop.Task) error {
	bystander := t.Spawn(says("X"))
	child := t.Spawn(says("B"))
	fmt.Println("A")
	t.Await(loop.Join(child))
	fmt.Println("C")
	return t.Await(loop.Join(bystander))
}

func main() {
	tutorial.Predict("spawned-task", spawnedTask, "")
}

// The page declares this above the exercise.

func says(word string) loop.Coro {
	return func(*loop.Task) error {
		fmt.Println(word)
		return nil
	}
}
