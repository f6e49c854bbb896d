package loop

import (
	"reflect"
	"strconv"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/explain"

	"github.com/loopbook/loopbook/internal/host"
)

// Name returns the task's name: the one given by [WithName] or [Named], or else
// its function's. A task whose function has none is "main" if it is the loop's
// first, and otherwise "task-2" and so on.
func (t *Task) Name() string {
	if t.name != "" {
		return t.name
	}
	if name := funcName(t.coro); name != "" {
		return name
	}
	switch {
	case t.id == 1:
		return "main"
	case t.scope != nil && t.scope.Clock != nil:
		return "task-" + strconv.Itoa(t.idInScope)
	}
	return "task-" + strconv.Itoa(t.id)
}

// String returns the task's number and name, as in: task 2 (ping).
func (t *Task) String() string { return explain.Task(trace.TaskRef{ID: t.ID(), Name: t.Name()}) }

// Named returns c with a name, for the task that runs it. It serves where no
// [TaskOption] can be given, as in [Gather].
func Named(name string, c Coro) Coro { return (&alias{name: name, coro: c}).run }

// NamedAfter returns c with the name of the function f. A wrapper uses it to go
// by the name of what it wraps.
func NamedAfter(f any, c Coro) Coro { return (&alias{model: f, coro: c}).run }

// An alias is a coroutine under another name. A func value has no room for one,
// so funcName knows an alias by its code, and asks by calling it with a stand-in.
type alias struct {
	name  string
	model any
	coro  Coro
}

const standInID = -1

func (a *alias) run(t *Task) error {
	if t != nil && t.id == standInID {
		if t.name = a.name; a.model != nil {
			t.name = funcName(a.model)
		}
		return nil
	}
	return t.Await(a.coro)
}

// funcName returns a short name for a function, or "" if it has none.
func funcName(f any) string {
	if c, ok := f.(Coro); ok {
		switch reflect.ValueOf(c).Pointer() {
		case reflect.ValueOf(new(alias).run).Pointer():
			standIn := new(Task)
			standIn.id = standInID
			_ = c(standIn)
			return standIn.name
		case reflect.ValueOf((*Task).yield).Pointer():
			return "Sleep"
		}
	}
	return host.FuncName(f)
}
