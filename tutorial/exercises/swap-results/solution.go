//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func searchTimes() (paris, rome time.Duration) {
	return 3 * time.Second, 2 * time.Second
}

func main() {
	tutorial.Check("swap-results", searchTimes)
}
