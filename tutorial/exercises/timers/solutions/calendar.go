//go:build ignore

package main

import (
	"maps"
	"slices"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	due := map[time.Duration][]func() (time.Duration, bool){0: tasks}
	for len(due) > 0 {
		now := slices.Min(slices.Collect(maps.Keys(due)))
		batch := due[now]
		delete(due, now)
		if now > 0 {
			idleUntil(now)
		}
		for _, turn := range batch {
			if at, done := turn(); !done {
				due[at] = append(due[at], turn)
			}
		}
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
