//go:build ignore

package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func chargeStep(cents int, charge func(key string, cents int)) loop.Coro {
	return durable.Do("charge", func(t *loop.Task) error {
		sum := sha256.Sum256(fmt.Append(nil, durable.IdempotencyKey(t), " for ", cents))
		charge(hex.EncodeToString(sum[:]), cents)
		return nil
	})
}

func main() {
	tutorial.Check("charge-once", chargeStep)
}
