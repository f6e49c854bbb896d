//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	tutorial.ToDo()
	a, b := t.Spawn(mirrorA), t.Spawn(mirrorB)
	return t.Await(loop.Wait(loop.AllDone, a, b))
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
