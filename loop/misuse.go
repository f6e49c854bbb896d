package loop

import (
	"errors"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop/internal/coroutine"
	"github.com/loopbook/loopbook/loop/internal/explain"
)

// need panics about an argument that is nil.
func need(given bool, what string) {
	if !given {
		panic(phrase.Sprintf("loop: %s, and got nil", phrase.Part(what)))
	}
}

// isCaller reports whether the calling code is the task's own coroutine.
func (t *Task) isCaller() bool { return t != nil && t.stack.IsCaller() }

// misused deals with an await by code that is not the task's own coroutine. On
// a loop it panics, which fails the guilty task. On a plain goroutine a panic
// would skip whatever tells others that it has finished, so it returns an error.
func (t *Task) misused() error {
	rule := phrase.Part("a coroutine may only await on its own task, the t that it was given")
	l, at := t.Loop(), explain.At(host.Caller())
	switch running := l.current(); {
	case running != nil:
		panic(phrase.Sprintf("loop: %v awaited with the handle of %v%s: %s", running, t, at, rule))
	case coroutine.InAny():
		panic(phrase.Sprintf("loop: a task of another loop awaited with the handle of %v%s: %s", t, at, rule))
	case l.inside():
		panic(phrase.Sprintf("loop: a callback awaited with the handle of %v%s: a callback cannot await, but it can Spawn a task that does", t, at))
	}
	problem := phrase.Sprintf("loop: a plain goroutine awaited with the handle of %v%s: %s. "+
		"Use t.Spawn in place of the go statement, or loop.Blocking", t, at, rule)
	if t.Done() {
		problem = phrase.Sprintf("loop: Await on %v, which has finished%s: %s", t, at, rule)
	}
	host.Warnings.Warn(problem)
	return errors.New(problem)
}

// refuse panics in the task, with the user's line. A task that was given one of
// this package's coroutines has none on its stack, so its spawning has to do.
func (t *Task) refuse(deed, rule string) {
	pos := host.Caller()
	if pos.Line == 0 && t.origin != nil {
		pos = *t.origin
	}
	panic("loop: " + deed + explain.At(pos) + ": " + rule)
}

func (t *Task) mustBeAbleToWaitFor(task *Task, verb string) {
	switch {
	case task == nil || task.loop == nil:
		t.refuse(phrase.Sprintf("%s got no task", verb), phrase.Sprintf("it needs a task that Spawn returned"))
	case task == t && verb == "Join":
		t.refuse(phrase.Sprintf("%v cannot Join itself", t), phrase.Sprintf("it would wait for ever"))
	case task.loop != t.loop && !task.Done():
		t.refuse(phrase.Sprintf("%v belongs to another loop", task), phrase.Sprintf("%s can only wait for a task on its own", verb))
	}
}
