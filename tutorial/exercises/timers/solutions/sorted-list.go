//go:build ignore

package main

import (
	"sort"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func runWithTimers(tasks []func() (wakeAt time.Duration, done bool), idleUntil func(time.Duration)) {
	type timer struct {
		at   time.Duration
		turn func() (time.Duration, bool)
	}
	var timers []timer
	for _, turn := range tasks {
		timers = append(timers, timer{0, turn})
	}
	for len(timers) > 0 {
		sort.SliceStable(timers, func(i, j int) bool { return timers[i].at < timers[j].at })
		next := timers[0]
		timers = timers[1:]
		idleUntil(next.at)
		if at, done := next.turn(); !done {
			timers = append(timers, timer{at, next.turn})
		}
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
