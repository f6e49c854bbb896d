//go:build ignore

// Feedback: what had happened

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func brew(self *toy.Task, yield func(*toy.Task) bool, heat, steep Child, pour func()) {
	heat(self)
	steep(self)
	pour()
}

func main() {
	tutorial.Check("await-to-yield", brew)
}
