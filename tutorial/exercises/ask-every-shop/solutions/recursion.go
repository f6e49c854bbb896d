//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func askAll(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error) {
	if len(shops) == 0 {
		return nil, nil
	}
	var first int
	var rest []int
	err := t.Await(loop.Gather(
		func(t *loop.Task) (err error) { first, err = price(t, shops[0]); return err },
		func(t *loop.Task) (err error) { rest, err = askAll(t, shops[1:], price); return err },
	))
	if err != nil {
		return nil, err
	}
	return append([]int{first}, rest...), nil
}

func main() {
	tutorial.Check("ask-every-shop", askAll)
}
