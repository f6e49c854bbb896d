//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func frozenProgram(t *loop.Task) error {
	say := func(word string) loop.Coro {
		return func(*loop.Task) error { fmt.Println(word); return nil }
	}
	a, b := say("A"), say("B")
	fmt.Println("C")
	t.Await(b)
	return t.Await(a)
}

func main() {
	tutorial.Predict("frozen", frozenProgram, "")
}
