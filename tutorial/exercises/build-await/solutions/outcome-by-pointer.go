//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	type outcome struct {
		value int
		err   error
	}
	var box *outcome
	yield(toy.NewTask("job", self, func(child *toy.Task, pause func(*toy.Task) bool) {
		value, err := job(child, pause)
		box = &outcome{value, err}
	}))
	return box.value, box.err
}

func main() {
	tutorial.Check("build-await", await)
}
