//go:build ignore

package main

import (
	"fmt"
	"iter"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func stepThrough(*loop.Task) error {
	next, stop := iter.Pull(func(yield func(int) bool) {
		fmt.Println("A")
		yield(1)
		fmt.Println("B")
	})
	defer stop()
	fmt.Println("C")
	next()
	fmt.Println("D")
	next()
	return nil
}

func main() {
	tutorial.Predict("generator-order", stepThrough, "")
}
