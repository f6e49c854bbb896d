//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func searchTimes() (paris, rome time.Duration) {
	rome = time.Second
	paris = rome + time.Nanosecond
	return
}

func main() {
	tutorial.Check("swap-results", searchTimes)
}
