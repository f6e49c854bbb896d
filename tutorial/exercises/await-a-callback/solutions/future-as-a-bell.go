//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	var pizza string
	var failure error
	bell := loop.NewFuture[bool]()
	order(func(p string, err error) {
		pizza, failure = p, err
		bell.Resolve(true)
	})
	if _, err := bell.Result(t); err != nil {
		return "", err
	}
	return pizza, failure
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
