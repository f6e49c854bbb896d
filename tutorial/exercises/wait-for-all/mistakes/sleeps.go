//go:build ignore

// Feedback: Look at how long it took

package main

import (
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func runAll(jobs []func()) {
	for _, job := range jobs {
		go job()
	}
	time.Sleep(time.Minute)
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}
