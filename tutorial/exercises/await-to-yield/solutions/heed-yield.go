//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func brew(self *toy.Task, yield func(*toy.Task) bool, heat, steep Child, pour func()) {
	if yield(heat(self)) && yield(steep(self)) {
		pour()
	}
}

func main() {
	tutorial.Check("await-to-yield", brew)
}
