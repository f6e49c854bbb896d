//go:build ignore

// Feedback: Tried no children at all

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func gather(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []Child) {
	left := len(children)
	for _, child := range children {
		l.PushTask(toy.NewTask("watcher", nil, func(w *toy.Task, yield func(*toy.Task) bool) {
			yield(child(w))
			if left--; left == 0 {
				l.PushTask(self)
			}
		}))
	}
	yield(nil)
}

func main() {
	tutorial.Check("double-wake-up", gather)
}
