//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	var a, b *loop.Task
	a = t.Spawn(func(t *loop.Task) error {
		defer b.Cancel()
		return t.Await(mirrorA)
	})
	b = t.Spawn(func(t *loop.Task) error {
		defer a.Cancel()
		return t.Await(mirrorB)
	})
	err := t.Await(loop.Wait(loop.AllDone, a, b))
	if err != nil {
		a.Cancel()
		b.Cancel()
	}
	return err
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
