//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Job = func(self *toy.Task, yield func(*toy.Task) bool) (int, error)

func await(self *toy.Task, yield func(*toy.Task) bool, job Job) (value int, err error) {
	body := func(child *toy.Task, childYield func(*toy.Task) bool) { value, err = job(child, childYield) }
	if !yield(toy.NewTask("child", self, body)) {
		return 0, errors.New("the loop has closed")
	}
	return
}

func main() {
	tutorial.Check("build-await", await)
}
