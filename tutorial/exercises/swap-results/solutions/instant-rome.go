//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func searchTimes() (paris, rome time.Duration) {
	return 5 * time.Millisecond, 0
}

func main() {
	tutorial.Check("swap-results", searchTimes)
}
