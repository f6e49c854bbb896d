//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func evening(t *loop.Task) error {
	cook := t.Spawn(func(t *loop.Task) error {
		t.Await(boil)
		return t.Await(boil)
	}, loop.WithName("cook"))
	guest := t.Spawn(func(t *loop.Task) error {
		return t.Await(announced(loop.Join(cook)))
	}, loop.WithName("guest"))
	return t.Await(announced(loop.Join(guest)))
}

func main() {
	tutorial.Predict("name-the-waiter", loop.Gather(loop.Named("host", evening)), "")
}

// The page declares this above the exercise.

func announced(wait loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		fmt.Println(t.Name())
		return t.Await(wait)
	}
}

func boil(t *loop.Task) error {
	return t.Await(announced(loop.Sleep(time.Minute)))
}
