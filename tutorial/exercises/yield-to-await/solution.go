//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	hit()
	if err := t.Await(loop.Sleep(0)); err != nil {
		return err
	}
	hit()
	if err := t.Await(loop.Sleep(rest)); err != nil {
		return err
	}
	hit()
	return nil
}

func main() {
	tutorial.Check("yield-to-await", drum)
}
