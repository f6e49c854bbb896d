package eval_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/traefik/yaegi/interp"
)

// Each workload declares work, in Go that plain yaegi also runs right.
var workloads = []struct{ name, source string }{
	{"calls", `
func fib(n int) int {
	if n < 2 { return n }
	return fib(n-1) + fib(n-2)
}
func work() int { return fib(22) }`},
	{"loops", `
func work() int {
	xs, sum := make([]int, 1000), 0
	for round := 0; round < 200; round++ {
		for i := 0; i < len(xs); i++ {
			xs[i] += i * round
			if xs[i]%3 == 0 { sum += xs[i] }
		}
	}
	return sum
}`},
	{"maps", `
func work() int {
	counts := map[int]int{}
	for i := 0; i < 100000; i++ { counts[i%5000] = counts[i%5000] + 1 }
	sum := 0
	for k, v := range counts { sum += k * v }
	return sum
}`},
	{"closures", `
func adder(n int) func(int) int { return func(x int) int { return x + n } }
func work() int {
	sum := 0
	for i := 0; i < 5000; i++ {
		add := adder(i)
		for j := 0; j < 8; j++ { sum = add(sum) }
	}
	return sum
}`},
	{"methods", `
type Counter struct{ n int }
func (c *Counter) Add(k int) { c.n += k }
func (c Counter) Value() int { return c.n }
func work() int {
	c, sum := &Counter{}, 0
	for i := 0; i < 30000; i++ {
		c.Add(i)
		sum += c.Value()
	}
	return sum
}`},
	{"interfaces", `
type Shape interface{ Area() int }
type Square struct{ side int }
func (s Square) Area() int { return s.side * s.side }
func work() int {
	shapes, sum := []Shape{Square{2}, Square{3}}, 0
	for i := 0; i < 40000; i++ { sum += shapes[i%2].Area() }
	return sum
}`},
}

// BenchmarkAgainstYaegi alternates a cell with the same source in plain yaegi.
func BenchmarkAgainstYaegi(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			n, plain := newNotebook(b), interp.New(interp.Options{})
			n.screen(w.source)
			if _, err := plain.Eval(w.source); err != nil {
				b.Fatal(err)
			}
			var ours, theirs time.Duration
			for b.Loop() {
				began := time.Now()
				got := n.screen("work()")
				between := time.Now()
				want, err := plain.Eval("work()")
				ours, theirs = ours+between.Sub(began), theirs+time.Since(between)
				if err != nil || got != fmt.Sprint(want) {
					b.Fatalf("got %s, and yaegi %v, %v", got, want, err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "time/yaegi")
		})
	}
}
