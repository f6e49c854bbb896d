//go:build ignore

// Feedback: when it returned

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	a, b := t.Spawn(mirrorA), t.Spawn(mirrorB)
	defer a.Cancel() // does nothing to a task that is done
	defer b.Cancel()
	return t.Await(loop.Join(a))
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
