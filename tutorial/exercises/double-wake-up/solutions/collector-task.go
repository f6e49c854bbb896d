//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop/toy"
	"github.com/loopbook/loopbook/tutorial"
)

type Child = func(waiter *toy.Task) *toy.Task

func gather(l *toy.EventLoop, self *toy.Task, yield func(*toy.Task) bool, children []Child) {
	yield(toy.NewTask("collector", self, func(collector *toy.Task, yield func(*toy.Task) bool) {
		var tasks []*toy.Task
		for _, child := range children {
			tasks = append(tasks, child(collector))
		}
		l.PushTask(tasks...)
		for left := len(tasks); left > 0; left-- {
			yield(nil)
		}
	}))
}

func main() {
	tutorial.Check("double-wake-up", gather)
}
