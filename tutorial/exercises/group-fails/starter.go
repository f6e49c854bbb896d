//go:build ignore

package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func inGroup(t *loop.Task) error {
	both := loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		g.Spawn(quickFailure)
		g.Spawn(slowSibling)
		return nil
	})
	if t.Await(both) != nil {
		fmt.Println("parent")
	}
	return t.Await(loop.Sleep(time.Minute))
}

func main() {
	tutorial.Predict("group-fails", inGroup, "")
}

// The page declares this above the exercise.

func quickFailure(t *loop.Task) error {
	if err := t.Await(loop.Sleep(time.Second)); err != nil {
		return err
	}
	fmt.Println("failed")
	return errors.New("out of paper")
}

func slowSibling(t *loop.Task) error {
	if err := t.Await(loop.Sleep(5 * time.Second)); err != nil {
		fmt.Println("cancelled")
		return err
	}
	fmt.Println("finished")
	return nil
}
