//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	hitAfter := func(pause time.Duration) loop.Coro {
		return func(t *loop.Task) error {
			if err := t.Await(loop.Sleep(pause)); err != nil {
				return fmt.Errorf("the drummer stops: %w", err)
			}
			hit()
			return nil
		}
	}
	hit()
	if err := t.Await(hitAfter(0)); err != nil {
		return err
	}
	return t.Await(hitAfter(rest))
}

func main() {
	tutorial.Check("yield-to-await", drum)
}
