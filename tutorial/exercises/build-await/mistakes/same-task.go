//go:build ignore

// Feedback: the caller's own task

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	return job(self, yield)
}

func main() {
	tutorial.Check("build-await", await)
}
