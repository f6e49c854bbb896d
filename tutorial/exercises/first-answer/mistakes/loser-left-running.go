//go:build ignore

// Feedback: is still running

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	a, b := t.Spawn(mirrorA), t.Spawn(mirrorB)
	return t.Await(loop.Wait(loop.FirstDone, a, b))
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
