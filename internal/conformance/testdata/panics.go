// Every kind of run-time panic, and what looks like one and is not.
package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"runtime"
	"unsafe"
)

type point struct{ x, y int }
type large struct {
	pad [2000]int
	n   int
}
type outer struct{ *point }
type holder struct{ fmt.Stringer }
type key struct{ v any }
type box[T any] struct{ v T }
type list []int
type table map[string]int

func (p point) String() string { return "point" }
func (p *point) move()         { p.x++ }
func (b box[T]) get() T        { return b.v }

func id[T any](v T) T                         { return v }
func zero[T any]() (v T)                      { return v }
func bound[T fmt.Stringer](v T) func() string { return v.String }
func same[T comparable](a, b T) bool          { return a == b }

var (
	array [3]int
	grid  [2][2]int
	count int
)

func try(f func()) {
	defer func() {
		r := recover()
		_, isRuntime := r.(runtime.Error)
		count++
		fmt.Println(count, isRuntime, r)
	}()
	f()
}

func nils() {
	p, l, a, s := zero[*point](), zero[*large](), zero[*[3]int](), zero[fmt.Stringer]()
	try(func() { _ = *p })
	try(func() { *p = point{} })
	try(func() { _ = p.y })
	try(func() { p.y = 1 })
	try(func() { _ = &p.y })
	try(func() { _ = &*p })
	try(func() { p.move() })
	try(func() { _ = p.String })
	try(func() { _ = id[fmt.Stringer](p).String() })
	try(func() { _ = (*point).String(p) })
	try(func() { id[interface{ get() int }](zero[*box[int]]()).get() })
	try(func() { fmt.Println(*p == point{}) })
	try(func() { fmt.Println(l.n) })
	try(func() { fmt.Println(len(id(*l).pad)) })
	try(func() { *l = large{} })
	try(func() { *zero[*int]()++ })
	try(func() { *zero[*string]() += "a" })
	try(func() { fmt.Println(*zero[*string]() + "a") })
	try(func() { fmt.Println(*zero[*float64]() < 1) })
	try(func() { fmt.Println(-*zero[*int]()) })
	try(func() { fmt.Println(*zero[*any]()) })
	try(func() { *zero[*func()]() = nil })
	try(func() { fmt.Println(*zero[*[]int]()) })
	try(func() { fmt.Println(**zero[**int]()) })
	try(func() { fmt.Println(*zero[*struct{}]()) })
	try(func() { fmt.Println(outer{}.x) })
	try(func() { _ = holder{}.String() })
	try(func() { _ = holder{}.String })
	try(func() { _ = s.String })
	try(func() { bound(s) })
	try(func() { _ = fmt.Stringer.String(s) })
	try(func() { defer s.String(); fmt.Println("unreached") })
	try(func() { defer zero[func(int)]()(1); fmt.Println("reached") })
	try(func() { defer zero[func()]()() })
	try(func() { zero[func(...int) int]()(1) })
	try(func() { fmt.Println(a[1]) })
	try(func() { a[id(1)] = 1 })
	try(func() { fmt.Println(a[id(5)]) })
	try(func() { _ = a[:] })
	try(func() { fmt.Println(len(a), cap(a), len(*a), len(l.pad)) })
	try(func() {
		for i := range a {
			fmt.Print(i)
		}
		for i := range *a {
			fmt.Print(i)
		}
		for range l.pad {
		}
		for i := range grid[count] {
			fmt.Print(i)
		}
	})
	try(func() {
		for i, _ := range *a {
			fmt.Print(i)
		}
	})
	try(func() {
		for _, v := range a {
			fmt.Print(v)
		}
	})
	try(func() {
		for _, v := range *a {
			fmt.Print(v)
		}
	})
	try(func() {
		for i := range id(a) {
			fmt.Print(i)
		}
	})
	try(func() {
		for range zero[iter.Seq[int]]() {
		}
	})
}

func bounds() {
	s, text, a := make(list, 2, 4), id("abc"), &[3]int{}
	try(func() { _ = s[2] })
	try(func() { s[id(-1)] = 1 })
	try(func() { s[id[uint64](math.MaxUint64)]++ })
	try(func() { _ = &s[id[int8](9)] })
	try(func() { _ = s[1<<40] })
	try(func() { _ = zero[[]point]()[0].y })
	try(func() { _ = text[3] })
	try(func() { _ = "abc"[id(3)] })
	try(func() { _ = array[id(3)] })
	try(func() { array[id[uint8](200)] = 1 })
	try(func() { _ = id(array)[id(-2)] })
	try(func() { grid[id(1)][id(2)] = 1 })
	try(func() { grid[id(2)][id(3)] = 1 })
	try(func() { _ = a[id(4)] })
	try(func() { _ = new(large).pad[id(2000)] })
	try(func() { fmt.Println(s[0] + s[id(7)]) })
	try(func() { fmt.Println(s[id(6)] + s[id(7)]) })
	try(func() { i, j := id(6), id(7); fmt.Println(s[i] < s[j]) })
	try(func() { s[0], s[2] = s[2], s[0] })
	try(func() { _ = [][]int{{1}}[0][1] })
	try(func() { _ = s[:5] })
	try(func() { _ = s[3:] })
	try(func() { _ = s[id(-1):] })
	try(func() { _ = s[:id(-1)] })
	try(func() { _ = s[id(2):1] })
	try(func() { _ = s[:1:5] })
	try(func() { _ = s[:id(3):2] })
	try(func() { _ = s[id(2):1:3] })
	try(func() { _ = s[:id[uint64](1<<63)] })
	try(func() { _ = text[:4] })
	try(func() { _ = text[4:] })
	try(func() { _ = a[:id(4)] })
	try(func() { _ = a[:1:id(4)] })
	try(func() { _ = array[id(4):] })
	try(func() { _ = [3]int(s) })
	try(func() { _ = (*[3]int)(s) })
	try(func() { _ = [0]int(zero[[]int]()) })
}

func numbers() {
	try(func() { _ = 1 / id(0) })
	try(func() { _ = id[uint8](1) % id[uint8](0) })
	try(func() { n := 0; fmt.Println(1 / n) })
	try(func() { fmt.Println(1/id(0.0), id(math.MinInt64)/id(-1), id(1i)/id(0i)) })
	try(func() { _ = 1 << id(-1) })
	try(func() { _ = id(1) >> id[int8](-1) })
	try(func() { _ = make([]int, id(-1)) })
	try(func() { _ = make([]int, id(1<<60)) })
	try(func() { _ = make([]int, id(2), 1) })
	try(func() { _ = make([]int, 0, id(-1)) })
	try(func() { _ = make([]int, id[uint64](1<<63)) })
	try(func() { _ = make(chan int, id(-1)) })
	try(func() { _ = make(chan int, id(1<<60)) })
	try(func() { fmt.Println(len(make(map[int]int, id(-1))), len(make(map[int]int, id(1<<60)))) })
	try(func() { s := make([]struct{}, math.MaxInt); fmt.Println(len(append(s, s...))) })
	try(func() { s := make([]struct{}, math.MaxInt); fmt.Println(len(append(s, struct{}{}))) })
	try(func() { _ = unsafe.Slice(new(int), id(-1)) })
	try(func() { _ = unsafe.Slice(zero[*int](), id(1)) })
	try(func() { _ = unsafe.String(zero[*byte](), id(1)) })
	try(func() { _ = unsafe.String(new(byte), id(-1)) })
}

func mapsAndChannels() {
	full, bad := map[any]int{1: 1}, any(list{})
	try(func() { zero[table]()["a"] = 1 })
	try(func() { zero[map[int]int]()[1]++ })
	try(func() { zero[map[point][]int]()[point{}] = nil })
	try(func() { map[int]map[int]int{}[1][2] = 3 })
	try(func() { delete(zero[table](), "a"); clear(zero[table]()) })
	try(func() { full[bad] = 1 })
	try(func() { _ = full[bad] })
	try(func() { _, _ = zero[map[any]int]()[bad] })
	try(func() { delete(full, func() {}) })
	try(func() { defer delete(full, bad) })
	try(func() { defer delete(zero[map[any]int](), bad) })
	try(func() { map[key]int{}[key{table{}}] = 1 })
	try(func() { _ = map[[1]any]int{}[[1]any{bad}] })
	try(func() { _ = bad == bad })
	try(func() { _ = key{bad} == key{bad} })
	try(func() { _ = [1]any{table{}} != [1]any{table{}} })
	try(func() { same(any(func() {}), any(func() {})) })
	try(func() { _ = any(key{bad}) == any(key{bad}) })

	closed := make(chan int)
	close(closed)
	try(func() { close(closed) })
	try(func() { close(zero[chan int]()) })
	try(func() { closed <- 1 })
	try(func() {
		select {
		case closed <- 1:
		default:
		}
	})
}

func assertionsAndPanics() {
	var none any
	try(func() { _ = none.(int) })
	try(func() { _ = none.(fmt.Stringer) })
	try(func() { _ = none.(any) })
	try(func() { _ = zero[fmt.Stringer]().(fmt.Stringer) })
	try(func() { _ = zero[error]().(io.Reader) })
	try(func() { _ = any(1).(string) })
	try(func() { _ = any(point{}).(*point) })
	try(func() { _ = any(point{}).(interface{ move() }) })
	try(func() { _ = any(box[int]{}).(box[point]) })
	try(func() { _ = fmt.Stringer(point{}).(holder) })
	try(func() { _ = errors.New("").(io.ReadCloser) })
	try(func() {
		v := any(point{})
		type point struct{ x, y int }
		_ = v.(point)
	})
	try(func() { panic(nil) })
	try(func() { panic(zero[error]()) })
	try(func() { defer panic(2); panic(1) })
	try(func() {
		for range func(yield func() bool) { yield(); yield() } {
			break
		}
	})
	try(func() {
		var saved func() bool
		for range func(yield func() bool) { saved = yield } {
		}
		saved()
	})
	try(func() {
		for range func(yield func() bool) { defer func() { recover() }(); yield() } {
			panic(1)
		}
	})
	try(func() {
		for range func(yield func() bool) { func() { defer func() { recover() }(); yield() }(); yield() } {
			panic(1)
		}
	})
}

// Of two statements that would panic, the first does.
func order() {
	s, p, n, none := zero[[]int](), zero[*point](), id(0), zero[any]()
	try(func() { q := s; v := q[0]; q = q[1:]; fmt.Println(v, q) })
	try(func() { d := n; v := p.x; w := 1 / d; fmt.Println(v, w) })
	try(func() { x := none; v := s[0]; w := x.(int); fmt.Println(v, w) })
	try(func() { k := n; v := *p; w := make([]int, k-1); fmt.Println(v, w) })
	try(func() { q := s; v := p.x; w := [1]int(q); fmt.Println(v, w) })
	try(func() { q := p; v := s[0]; w := &q.y; fmt.Println(v, w) })
}

func main() {
	order()
	nils()
	bounds()
	numbers()
	mapsAndChannels()
	assertionsAndPanics()
}
