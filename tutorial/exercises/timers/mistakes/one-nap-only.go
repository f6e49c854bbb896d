//go:build ignore

// Feedback: task B wanted a turn at 3s

package main

import (
	"cmp"
	"slices"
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
		slices.SortStableFunc(timers, func(a, b timer) int { return cmp.Compare(a.at, b.at) })
		first := timers[0]
		timers = timers[1:]
		idleUntil(first.at)
		if wakeAt, done := first.turn(); !done && first.at == 0 {
			timers = append(timers, timer{wakeAt, first.turn})
		}
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
