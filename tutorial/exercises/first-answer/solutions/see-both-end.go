//go:build ignore

package main

import (
	"errors"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func firstAnswer(t *loop.Task, mirrorA, mirrorB loop.Coro) error {
	tasks := []*loop.Task{t.Spawn(mirrorA), t.Spawn(mirrorB)}
	err := t.Await(loop.Wait(loop.FirstDone, tasks...))
	for _, task := range tasks {
		task.Cancel()
	}
	return errors.Join(err, t.Await(loop.Wait(loop.AllDone, tasks...)))
}

func main() {
	tutorial.Check("first-answer", firstAnswer)
}
