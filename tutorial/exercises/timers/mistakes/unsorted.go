//go:build ignore

// Feedback: idled until 3s, but task B wanted a turn

package main

import (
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
		first := timers[0]
		timers = timers[1:]
		idleUntil(first.at)
		if wakeAt, done := first.turn(); !done {
			timers = append(timers, timer{wakeAt, first.turn})
		}
	}
}

func main() {
	tutorial.Check("timers", runWithTimers)
}
