//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func searchTimes() (paris, rome time.Duration) {
	return time.Hour, time.Minute
}

func main() {
	tutorial.Check("swap-results", searchTimes)
}
