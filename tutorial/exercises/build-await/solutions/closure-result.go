//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	var result func() (int, error)
	child := toy.NewTask("child", self, func(self *toy.Task, yield func(*toy.Task) bool) {
		n, failure := job(self, yield)
		result = func() (int, error) { return n, failure }
	})
	yield(child)
	return result()
}

func main() {
	tutorial.Check("build-await", await)
}
