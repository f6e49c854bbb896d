//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	tutorial.ToDo()
	return nil
}

func main() {
	tutorial.Check("yield-to-await", drum)
}
