package loop

import (
	"fmt"
	"iter"
	"reflect"
	"runtime"
	"strings"
	"sync"
)

// String returns "file:line", or "" for a position that is not known.
func (p Position) String() string {
	if p.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Caller returns the innermost line of the user's code that led to this call:
// a cell's line in a notebook, and otherwise the first outside package loop and
// those below it. It is the zero Position if there is none.
func Caller() Position {
	if host != nil {
		p, _ := host.Caller()
		return p
	}
	var pcs [32]uintptr
	for _, pc := range pcs[:runtime.Callers(2, pcs[:])] {
		if p := usersLineAt(pc); p.Line != 0 {
			return p
		}
	}
	return Position{}
}

var linesByAddress sync.Map // reading the symbol table costs more than a short run

func usersLineAt(pc uintptr) (p Position) {
	if known, found := linesByAddress.Load(pc); found {
		return known.(Position)
	}
	if frame, _ := runtime.CallersFrames([]uintptr{pc}).Next(); isUsers(frame) {
		p = Position{File: frame.File, Line: frame.Line, Func: shortName(frame.Function)}
	}
	linesByAddress.Store(pc, p)
	return p
}

// noteOrigin remembers where the task was spawned, for warnings. Finding a line
// costs more than a whole short task, so only a loop's first tasks do it.
func (t *Task) noteOrigin() {
	const noted = 32
	if t.id > noted {
		t.origin = nil
	} else if p := Caller(); p.Line != 0 {
		t.origin = new(p)
	}
}

// introduce names the task at the start of a warning.
func (t *Task) introduce() string {
	if t.origin == nil {
		return t.String()
	}
	return fmt.Sprintf("%v, spawned at %v,", t, t.origin)
}

// traceback lists the user's calls on the stack, innermost first.
func traceback() string {
	var b strings.Builder
	for frame := range frames(100) {
		if isUsers(frame) {
			fmt.Fprintf(&b, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return b.String()
}

// frames ranges over at most limit calls on the stack, innermost first.
func frames(limit int) iter.Seq[runtime.Frame] {
	pcs := make([]uintptr, limit)
	stack := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	return func(yield func(runtime.Frame) bool) {
		for {
			if frame, more := stack.Next(); !yield(frame) || !more {
				return
			}
		}
	}
}

// isUsers goes by the file, because a function literal that is inlined takes
// the name of its caller's package.
func isUsers(frame runtime.Frame) bool {
	if strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "iter.") {
		return false
	}
	_, here, _, _ := runtime.Caller(0)
	ours := strings.HasPrefix(frame.File, here[:strings.LastIndexByte(here, '/')+1])
	return !ours || strings.HasSuffix(frame.File, "_test.go")
}

// calledFrom reports whether f is among the calls on the stack.
func calledFrom(f any) bool {
	name := runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
	for frame := range frames(10_000) {
		if frame.Function == name {
			return true
		}
	}
	return false
}
