//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func main() {
	runner := func(start, finish string, wait time.Duration) loop.Coro {
		return func(t *loop.Task) error {
			fmt.Println(start)
			err := t.Await(loop.Sleep(wait))
			fmt.Println(finish)
			return err
		}
	}
	one := runner("s1", "f1", 2*time.Second)
	two := runner("s2", "f2", 3*time.Second)
	three := runner("s3", "f3", 1*time.Second)

	tutorial.Predict("start-and-finish", loop.Gather(two, one, three), "")
}
