//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runWithWaiters(queue []string, resume func(task string) (yielded string)) {
	var stacks [][]string
	for _, name := range queue {
		stacks = append(stacks, []string{name})
	}
	for len(stacks) > 0 {
		stack := stacks[0]
		stacks = stacks[1:]
		top := stack[len(stack)-1]
		if yielded := resume(top); yielded == "" {
			stack = stack[:len(stack)-1]
		} else if yielded != top {
			stack = append(stack, yielded)
		}
		if len(stack) > 0 {
			stacks = append(stacks, stack)
		}
	}
}

func main() {
	tutorial.Check("waiter-hand-off", runWithWaiters)
}
