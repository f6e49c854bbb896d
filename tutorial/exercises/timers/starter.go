//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	tutorial.ToDo()
	for now := time.Duration(0); len(tasks) > 0; now += 10 * time.Millisecond {
		idleUntil(now)
		var unfinished []func() (time.Duration, bool)
		for _, turn := range tasks {
			if _, done := turn(); !done {
				unfinished = append(unfinished, turn)
			}
		}
		tasks = unfinished
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
