package eval_test

import (
	"fmt"
	"testing"
)

const threeGoroutines = `func program() {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var count atomic.Int64
	total, results := 0, make(chan int, 6)
	for i := range 3 {
		wg.Go(func() {
			for range 2 {
				mu.Lock()
				total += i
				mu.Unlock()
				count.Add(1)
				results <- i
				<-results
			}
		})
	}
	wg.Wait()
}`

// Each goroutine has ten operations that another could notice.
func BenchmarkExploreThreeGoroutines(b *testing.B) {
	n := newNotebook(b)
	n.screen(threeGoroutines)
	if got, want := n.screen(fmt.Sprintf("sched.Explore(program, sched.Schedules(%d)).Schedules", b.N)), fmt.Sprint(b.N); got != want {
		b.Fatalf("got %s schedules, want %s", got, want)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s")
}
