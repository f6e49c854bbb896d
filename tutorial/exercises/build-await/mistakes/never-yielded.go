//go:build ignore

// Feedback: the job had not started

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	child := toy.NewTask("child", self, func(self *toy.Task, yield func(*toy.Task) bool) {
		value, err = job(self, yield)
	})
	_ = child
	return value, err
}

func main() {
	tutorial.Check("build-await", await)
}
