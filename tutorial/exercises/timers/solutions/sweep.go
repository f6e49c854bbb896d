//go:build ignore

package main

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	wake := make([]time.Duration, len(tasks))
	finished := make([]bool, len(tasks))
	var now time.Duration
	for {
		var pending []time.Duration
		for i, turn := range tasks {
			if !finished[i] && wake[i] <= now {
				wake[i], finished[i] = turn()
			}
			if !finished[i] {
				pending = append(pending, wake[i])
			}
		}
		if len(pending) == 0 {
			return
		}
		now = slices.Min(pending)
		idleUntil(now)
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
