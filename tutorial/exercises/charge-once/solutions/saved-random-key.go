//go:build ignore

package main

import (
	"fmt"
	"math/rand"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func chargeStep(cents int, charge func(key string, cents int)) loop.Coro {
	return func(t *loop.Task) error {
		key, err := loop.Await(t, durable.Step("choose a key", func(*loop.Task) (string, error) { return fmt.Sprint(rand.Int()), nil }))
		if err != nil {
			return err
		}
		return t.Await(durable.Do("charge", func(*loop.Task) error {
			charge(key, cents)
			return nil
		}))
	}
}

func main() {
	tutorial.Check("charge-once", chargeStep)
}
