//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	hit()
	for _, pause := range []time.Duration{0, rest} {
		if err := t.Await(loop.Sleep(pause)); err != nil {
			return err
		}
		hit()
	}
	return nil
}

func main() {
	tutorial.Check("yield-to-await", drum)
}
