//go:build ignore

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func roomForTwo(t *loop.Task) error {
	queue := loop.NewQueue[int](2)
	t.Spawn(func(t *loop.Task) error {
		for n := 1; n <= 3; n++ {
			t.Await(queue.Put(n))
			fmt.Printf("put%d\n", n)
		}
		return nil
	})
	for range 3 {
		t.Await(loop.Sleep(time.Second))
		n, _ := loop.Await(t, queue.Get)
		fmt.Printf("got%d\n", n)
	}
	return nil
}

func main() {
	tutorial.Predict("full-queue", roomForTwo, "")
}
