//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func brew(self *toy.Task, yield func(*toy.Task) bool, heat, steep Child, pour func()) {
	for _, child := range []Child{heat, steep} {
		yield(child(self))
	}
	pour()
}

func main() {
	tutorial.Check("await-to-yield", brew)
}
