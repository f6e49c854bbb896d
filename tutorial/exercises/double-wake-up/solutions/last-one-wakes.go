//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func gather(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []Child) {
	left := len(children)
	for _, child := range children {
		l.PushTask(toy.NewTask("watcher", nil, func(watcher *toy.Task, yield func(*toy.Task) bool) {
			yield(child(watcher))
			if left--; left == 0 {
				l.PushTask(self)
			}
		}))
	}
	if left > 0 {
		yield(nil)
	}
}

func main() {
	tutorial.Check("double-wake-up", gather)
}
