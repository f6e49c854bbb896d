//go:build ignore

// Feedback: wanted a turn at

package main

import (
	"maps"
	"slices"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	due := map[time.Duration]func() (time.Duration, bool){}
	for _, turn := range tasks {
		if at, done := turn(); !done {
			due[at] = turn
		}
	}
	for len(due) > 0 {
		now := slices.Min(slices.Collect(maps.Keys(due)))
		turn := due[now]
		delete(due, now)
		idleUntil(now)
		if at, done := turn(); !done {
			due[at] = turn
		}
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
