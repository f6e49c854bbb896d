//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func gather(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []Child) {
	for _, child := range children {
		l.PushTask(child(self))
	}
	for range children {
		yield(nil)
	}
}

func main() {
	tutorial.Check("double-wake-up", gather)
}
