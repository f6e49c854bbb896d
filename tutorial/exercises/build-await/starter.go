//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	tutorial.ToDo()
	child := toy.NewTask("child", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		job(self, yield)
	})
	_ = child
	return value, err
}

func main() {
	tutorial.Check("build-await", await)
}
