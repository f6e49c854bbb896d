package trial

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Latencies returns sets of n waiting times, for a check to try an answer under
// several schedules. In the first set all are one second. In the others they
// differ, so that the waits end in every possible order if n is at most 4, and
// otherwise in 24 different orders, the same at each call.
func Latencies(n int) [][]time.Duration {
	if n <= 0 {
		return nil
	}
	const mostOrders = 24
	orders := 1
	for i := 2; i <= n; i++ {
		orders = min(orders*i, mostOrders)
	}
	sets := [][]time.Duration{slices.Repeat([]time.Duration{time.Second}, n)}
	random := rand.New(rand.NewPCG(1, 1))
	for n > 1 && len(sets) <= orders {
		set := make([]time.Duration, n)
		for i, rank := range random.Perm(n) {
			set[i] = time.Duration(rank+1) * time.Second
		}
		if !slices.ContainsFunc(sets, func(s []time.Duration) bool { return slices.Equal(s, set) }) {
			sets = append(sets, set)
		}
	}
	return sets
}
