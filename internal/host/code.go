package host

import (
	"fmt"
	"iter"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// A Position is a line of the user's code.
type Position struct {
	File   string // a path, or a cell's name such as "In[3]"
	Line   int
	Func   string
	Source string // the line's text, if known
}

// String returns "file:line", or "" for a position that is not known.
func (p Position) String() string {
	if p.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Caller returns the innermost line of the user's code on the stack, or the zero Position.
func Caller() Position {
	p, _ := Code.Caller()
	return p
}

// FuncName returns a short name for a func value, or "" if it has none.
func FuncName(f any) string {
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() {
		return ""
	}
	if name := Code.FuncName(f); name != "" {
		return name
	}
	return CompiledName(runtime.FuncForPC(v.Pointer()))
}

// CompiledName names a function that no host knows.
var CompiledName = ShortName

// ShortName is the usual [CompiledName].
func ShortName(f *runtime.Func) string { return shortName(f.Name()) }

// Recovered is [Inspector.Recovered], with the compiled calls for a traceback
// where there is no host. A host's own compiled calls mean nothing to its user.
func Recovered(value any) (raised any, traceback string) {
	if raised, traceback = Code.Recovered(value); traceback != "" || Present() {
		return raised, traceback
	}
	var b strings.Builder
	for frame := range frames(100) {
		if isUsers(frame) {
			fmt.Fprintf(&b, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return raised, b.String()
}

// Carry returns what to panic with in place of a value that was just recovered,
// so that the user's lines go along when the panic leaves its coroutine.
var Carry = func(recovered any) any { return recovered }

// CalledFrom reports whether the compiled function f is among the calls on the stack.
func CalledFrom(f any) bool {
	name := runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
	for frame := range frames(10_000) {
		if frame.Function == name {
			return true
		}
	}
	return false
}

func compiledCaller() (Position, bool) {
	var pcs [32]uintptr
	for _, pc := range pcs[:runtime.Callers(2, pcs[:])] {
		if p := usersLineAt(pc); p.Line != 0 {
			return p, true
		}
	}
	return Position{}, false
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

// isUsers reports whether a call lies outside package loop and what it is built
// of. It goes by the file, because a function literal that is inlined takes the
// name of its caller's package.
func isUsers(frame runtime.Frame) bool {
	if strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "iter.") {
		return false
	}
	_, here, _, _ := runtime.Caller(0)
	module := path.Join(here, "../../..")
	ours := strings.HasPrefix(frame.File, module+"/loop/") || strings.HasPrefix(frame.File, module+"/internal/")
	return !ours || strings.HasSuffix(frame.File, "_test.go")
}

// shortName turns the runtime's "example.com/p.(*T).Fetch.func1" into "Fetch":
// a literal goes by the function that made it.
func shortName(full string) string {
	if strings.HasPrefix(full, "reflect.") || !strings.Contains(full, ".") { // a stub that many func values share
		return ""
	}
	name := closureSuffix().ReplaceAllString(full, "")
	name = name[strings.LastIndexByte(name, '.')+1:]
	if literal := !strings.HasSuffix(full, name); literal && (name == "main" || name == "init") {
		return ""
	}
	return name
}

var closureSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\[\.\.\.\]|\.func\d+|\.\d+|-range\d+|-fm)+$`)
})
