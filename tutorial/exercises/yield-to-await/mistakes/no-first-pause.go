//go:build ignore

// Feedback: what was heard

package main

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	hit()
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
