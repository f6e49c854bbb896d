// Long literals, which are built as data. Each must be what a short one would be.
package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"net/url"
	"time"
)

type celsius float32

func (c celsius) String() string { return fmt.Sprint(float32(c), "°") }

type node struct {
	name string
	next *node
	kids []node
	by   map[string]*node
	_    int
}

type row struct {
	image.Point
	link  url.URL
	wait  time.Duration
	temp  fmt.Stringer
	err   error
	value any
	call  func() int
	c     complex64
	bytes [3]byte
	pad   [64]int8
}

var counter int

func next() int { counter++; return counter }

var table = map[any][]*image.Point{
	1: {{1, 2}, nil, {Y: later}}, "a": nil, image.Point{1, 2}: {}, 2.5: {{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}},
}

var later = next()

func rows(n int) []row {
	return []row{
		{Point: image.Point{1, n}, link: url.URL{Host: "h"}, wait: 1.5e9, temp: celsius(0.1), err: io.EOF, value: 'a', c: 1 + 2i},
		{temp: time.Second, err: &url.Error{Op: "op", Err: errors.New("cause")}, value: []any{nil, 1 << 3, 1.0, "s", true, n > 1, [1]uint8{255}}},
		4: {value: &struct{ a, b int }{counter, next()}, call: func() int { return n }, bytes: [...]byte{2: 'x'}, pad: [64]int8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}},
	}
}

func generic[T any](v T) []any {
	return []any{v, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}
}

func main() {
	fmt.Println(len(table), table[1][0], table[1][1], table[1][2], table["a"] == nil, table[image.Point{1, 2}] == nil, len(table[2.5]))
	first, second := rows(1), rows(2)
	first[1].value.([]any)[0] = "changed"
	fmt.Println(first[4].call(), second[4].call(), first[4].value, len(first), cap(first), second[0].link.Host)
	for _, r := range second[:4] {
		fmt.Printf("%v %v %v %v %#v %v\n", r.Point, r.wait, r.temp, r.err, r.value, r.c)
	}
	fmt.Println(second[4].bytes, second[4].pad, generic("g"))

	type local struct{ n int }
	tree := &node{"root", &node{name: "next"}, []node{{kids: []node{{name: "leaf"}}}}, map[string]*node{"a": {name: fmt.Sprint(local{1})}, "b": {kids: []node{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}}}, 7}
	fmt.Println(tree.next.name, tree.kids[0].kids[0].name, tree.by["a"].name, len(tree.by["b"].kids))
	fmt.Printf("%v %T\n", [...]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}[next()], []any{local{}, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}[0])
	for i := range 2 {
		a := [...]int{i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}
		a[1] += 5
		a = [...]int{a[1], 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}
		fmt.Println(a[:3], map[int]int{i: 1, 9: 2, 1 + i: len([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3})})
	}
}
