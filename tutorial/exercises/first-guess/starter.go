//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func main() {
	ready := func(food string, wait time.Duration) loop.Coro {
		return func(t *loop.Task) error {
			err := t.Await(loop.Sleep(wait))
			fmt.Println(food)
			return err
		}
	}
	egg := ready("egg", 6*time.Minute)
	rice := ready("rice", 20*time.Minute)
	tea := ready("tea", 3*time.Minute)

	tutorial.Predict("first-guess", loop.Gather(egg, rice, tea), "")
}
