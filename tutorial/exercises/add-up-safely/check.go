// Package addupsafely checks the exercise add-up-safely.
package addupsafely

import (
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants the sum of the prices, with all the shops asked at the same time.
func Check(tr *trial.Trial, total func(shops []func() int) int) {
	const s = time.Second
	prices := []int{3, 50, 700}
	for _, lengths := range [][]time.Duration{{s, s}, {2 * s, s, time.Hour}, {0, 0}, {s}, {}} {
		tr.Case("shops whose prices are %v, and that take %v to answer", prices[:len(lengths)], lengths)
		tr.Explore(func() {
			calls, sum := tr.NewCalls("shops[%d]", len(lengths)), 0
			var shops []func() int
			for i, length := range lengths {
				sum += prices[i]
				shops = append(shops, func() int {
					calls.Make(i, length)
					return prices[i]
				})
			}
			got := total(shops)
			calls.WantAllAtOnce()
			tr.Equal("the total", got, sum)
		})
	}
}
