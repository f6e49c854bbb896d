// Calls of each kind, with the values that a used frame or a misplaced register would get wrong.
package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"
)

type small struct {
	a int8
	b uint16
	c bool
}

type pair struct{ x, y int32 }

type shape interface{ area(by float32) float64 }

type (
	square  struct{ side float64 }
	pointed struct{ side *float64 }
	circle  struct{ radius float64 }
	wrapped struct{ shape }
)

func (s square) area(by float32) float64  { return s.side * s.side * float64(by) }
func (p pointed) area(by float32) float64 { return *p.side * float64(by) }
func (c *circle) area(by float32) float64 { c.radius++; return c.radius * float64(by) }

func same[T any](v T) T { return v }

func swap(a, b string) (string, string) { return b, a }

func fresh(set bool) (n int, s string, p *int, list [3]int, err error) {
	if set {
		n, s, p, list[1], err = 1, "s", new(int), 2, errors.New("e")
	}
	return
}

func address(n int) *int { return &n }

func field(p *pair, write bool) int32 {
	if write {
		p.y++
	}
	return p.y
}

func ackermann(m, n int) int {
	switch {
	case m == 0:
		return n + 1
	case n == 0:
		return ackermann(m-1, 1)
	}
	return ackermann(m-1, ackermann(m, n-1))
}

func element(list []int, i int) (n int, err any) {
	defer func() { err = recover() }()
	return same(list)[i], nil
}

func early(n int) {
	if n > 1 {
		if n > 2 {
			fmt.Println("late")
		}
	}
}

type fault struct{}

func (fault) Error() string { return "fault" }

func values() {
	negative := math.Copysign(0, -1)
	fmt.Println(1/same(negative), 1/same([1]float64{negative})[0], same(complex(negative, negative)))
	fmt.Println(same(small{-1, 65535, true}), same(pair{-1, 2}), same(struct{}{}), same[any](nil), same(float32(0.1)))
	a, b := "a", "b"
	a, b = swap(swap(b, a))
	fmt.Println(a, b, ackermann(2, 3))
	for n := range 4 {
		early(n)
	}
}

func frames() {
	fresh(true)
	fmt.Println(fresh(false))
	first, second := address(1), address(2)
	one, two := &pair{}, &pair{}
	fmt.Println(*first, *second, field(one, true), field(two, false), field(one, true), *one, *two)
	for _, i := range []int{0, 5, 1} {
		fmt.Println(element([]int{7, 8}, i))
	}
	var counters []func() int
	for i := range 3 {
		counters = append(counters, func() int { i += 10; return i })
	}
	fmt.Println(counters[0](), counters[2](), counters[0]())
}

// One call meets interpreted and compiled callees by turns.
func callees() {
	side := 3.0
	for _, s := range []shape{square{2}, &square{3}, pointed{&side}, &circle{1}, wrapped{square{4}}} {
		bound := s.area
		fmt.Println(s.area(0.5), bound(2), shape.area(s, 1))
	}
	for _, f := range []func(string, string) (string, string, bool){
		strings.Cut, func(a, b string) (string, string, bool) { return b, a, false }, strings.Cut,
	} {
		fmt.Println(f("k=v", "="))
	}
	for _, f := range []func(x, y, z float64) float64{math.FMA, func(x, y, z float64) float64 { return x - y - z }, nil} {
		func() {
			defer func() { fmt.Println(recover()) }()
			fmt.Println(f(2, 3, 4))
		}()
	}
	fmt.Println(math.Frexp(-12))
	fmt.Println(math.Ldexp(0.5, 3), math.Float32bits(-1), strings.Replace("aXa", "a", "bb", 1))
	fmt.Println(time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC).AddDate(0, -1, 1).Sub(time.Unix(0, 0)))
	failing := template.Must(template.New("").Funcs(template.FuncMap{"f": func() int { panic(fault{}) }}).Parse("{{f}}"))
	fmt.Println(errors.Is(failing.Execute(new(strings.Builder), nil), fault{}))
}

// Goroutines share functions, and hold compiled results while the collector runs.
func shared() {
	var wg sync.WaitGroup
	sums := make([]int, 4)
	for i := range sums {
		wg.Go(func() {
			var kept []string
			for n := range 500 {
				kept = append(kept, same(strings.Repeat("x", 40+i)))
				if n%250 == 0 {
					runtime.GC()
				}
			}
			sums[i] = strings.Count(strings.Join(kept, ""), "x") + ackermann(2, i)
		})
	}
	wg.Wait()
	slices.SortFunc(sums, func(a, b int) int { return b - a })
	fmt.Println(sums)
}

func main() {
	values()
	frames()
	callees()
	shared()
}
