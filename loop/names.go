package loop

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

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
	if t.id == 1 {
		return "main"
	}
	return "task-" + strconv.Itoa(t.id)
}

// String returns the task's number and name, as in: task 2 (ping).
func (t *Task) String() string { return fmt.Sprintf("task %d (%s)", t.id, t.Name()) }

func (t *Task) describe(*future) string { return t.Name() }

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
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() {
		return ""
	}
	if c, ok := f.(Coro); ok {
		switch v.Pointer() {
		case reflect.ValueOf(new(alias).run).Pointer():
			standIn := &Task{id: standInID}
			_ = c(standIn)
			return standIn.name
		case reflect.ValueOf(yield).Pointer():
			return "Sleep"
		}
	}
	return host.FuncName(f)
}

// waitingForTasks explains a wait for those of tasks that have not finished.
func waitingForTasks(verb string, tasks []*Task) reason {
	const shown = 4
	tasks = unfinished(tasks)
	var names []string
	for _, t := range tasks[:min(len(tasks), shown)] {
		names = append(names, t.Name())
	}
	if len(tasks) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(tasks)-shown))
	}
	return reason{text: verb + "(" + strings.Join(names, ", ") + ")", tasks: tasks}
}

func unfinished(tasks []*Task) (left []*Task) {
	for _, t := range tasks {
		if !t.Done() {
			left = append(left, t)
		}
	}
	return left
}
