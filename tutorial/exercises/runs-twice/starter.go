//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func crashAndResume(t *loop.Task) error {
	store, _ := durable.Open(":memory:")
	body := func(t *loop.Task) error {
		fmt.Println("hello")
		if err := t.Await(durable.Do("pay", say("pay"))); err != nil {
			return err
		}
		return t.Await(durable.Do("ship", say("ship")))
	}
	_ = t.Await(store.Workflow("order", body, durable.CrashAfter(1)))
	return t.Await(store.Workflow("order", body))
}

func main() {
	tutorial.Predict("runs-twice", crashAndResume, "")
}

// The page declares this above the exercise.

func say(word string) loop.Coro {
	return func(*loop.Task) error {
		fmt.Println(word)
		return nil
	}
}
