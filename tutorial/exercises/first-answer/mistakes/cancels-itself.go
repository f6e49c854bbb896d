//go:build ignore

// Feedback: the task that runs it

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	a, b := t.Spawn(mirrorA), t.Spawn(mirrorB)
	err := t.Await(loop.Wait(loop.FirstDone, a, b))
	a.Cancel()
	b.Cancel()
	t.Cancel()
	return err
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
