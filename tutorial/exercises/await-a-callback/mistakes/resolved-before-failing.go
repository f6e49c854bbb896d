//go:build ignore

// Feedback: was lost

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func collectPizza(t *loop.Task, order func(ring func(pizza string, err error))) (string, error) {
	f := loop.NewFuture[string]()
	order(func(p string, err error) {
		f.Resolve(p)
		if err != nil {
			f.Fail(err)
		}
	})
	return loop.Await(t, f.Result)
}

func main() {
	tutorial.Check("await-a-callback", collectPizza)
}
