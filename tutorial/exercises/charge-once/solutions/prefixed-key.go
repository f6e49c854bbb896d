//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func chargeStep(cents int, charge func(key string, cents int)) loop.Coro {
	return durable.Do("charge", func(t *loop.Task) error {
		charge("payment/"+durable.IdempotencyKey(t), cents)
		return nil
	})
}

func main() {
	tutorial.Check("charge-once", chargeStep)
}
