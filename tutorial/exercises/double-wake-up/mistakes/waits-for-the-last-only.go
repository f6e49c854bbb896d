//go:build ignore

// Feedback: which children had ended

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func gather(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []Child) {
	for i, child := range children {
		if i == len(children)-1 {
			l.PushTask(child(self))
			yield(nil)
		} else {
			l.PushTask(child(nil))
		}
	}
}

func main() {
	tutorial.Check("double-wake-up", gather)
}
