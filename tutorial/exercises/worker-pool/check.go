// Package workerpool checks the exercise worker-pool.
package workerpool

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants each order cooked once, by at most so many cooks, of whom none is idle while an order waits.
func Check(tr *trial.Trial, serve func(orders []int, cooks int, cook func(order int))) {
	const s = time.Second
	for _, c := range []struct {
		orders, cooks int
		first, all    time.Duration
	}{
		{3, 2, s, 2 * s}, {4, 2, 3 * s, 3 * s}, {4, 3, s, 2 * s}, {2, 4, time.Hour, time.Hour}, {0, 2, s, 0},
		{120, 1, s, 120 * s}, // more than a buffer of a round size would hold
	} {
		var orders []int
		for i := range c.orders {
			orders = append(orders, 7*(c.orders-1-i))
		}
		if c.first == s {
			tr.Case("`cooks` = %d, and %d orders that take %v each", c.cooks, c.orders, s)
		} else {
			tr.Case("`cooks` = %d, and %d orders, of which the first to be begun takes %v and any other %v", c.cooks, c.orders, c.first, s)
		}
		tr.Explore(func() {
			calls, next := tr.NewCalls("cook(orders[%d])", len(orders)), c.first
			serve(slices.Clone(orders), c.cooks, func(order int) {
				i, length := slices.Index(orders, order), next
				if next = s; i < 0 {
					tr.Fail("`cook` was given %d, which is not one of the orders.", order)
				}
				calls.Make(i, length)
			})
			calls.WantAll()
			tr.Equal("the most orders that were cooked at once", calls.Busiest(), min(c.cooks, c.orders))
			tr.Equal("how long it took", tr.Elapsed(), c.all)
		})
	}
}
