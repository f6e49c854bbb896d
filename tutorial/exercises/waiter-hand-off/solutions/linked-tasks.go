//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	type task struct {
		name   string
		waiter *task
	}
	var ready []*task
	for _, name := range queue {
		ready = append(ready, &task{name: name})
	}
	for len(ready) > 0 {
		current := ready[0]
		ready = ready[1:]
		next := current
		if yielded := resume(current.name); yielded == "" {
			next = current.waiter
		} else if yielded != current.name {
			next = &task{yielded, current}
		}
		if next != nil {
			ready = append(ready, next)
		}
	}
}

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
