//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	a := t.Spawn(mirrorA)
	defer a.Cancel()
	b := t.Spawn(mirrorB)
	defer b.Cancel()
	return t.Await(loop.Wait(loop.FirstDone, a, b))
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
