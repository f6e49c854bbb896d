//go:build ignore

package main

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	hit()
	err := loop.Sleep(0)(t)
	if err == nil {
		hit()
		err = loop.Sleep(rest)(t)
	}
	if err == nil {
		hit()
	}
	return err
}

func main() {
	tutorial.Check("yield-to-await", drum)
}
