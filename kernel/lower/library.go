package lower

// Some calls into the library need rt's attention.
//
//	data, err := io.ReadAll(r)    r1, r2 = ReadAll_1(r0)
//	                              if PollF_2 { exitIfStopped_3() }
//
// Stop cannot end a library's wait, but the deferred calls that it runs can, as when
// a producer closes its pipe. The waiter must not then go on with half of its data.

import (
	"go/types"
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// calledObject returns the function or method that a call names, or nil.
func calledObject(call *ssa.CallCommon) *types.Func {
	if fn := call.StaticCallee(); fn != nil {
		obj, _ := fn.Object().(*types.Func)
		return obj
	}
	return call.Method
}

// mayHaveWaited reports whether a call can have waited for another goroutine, or
// polled for one, unseen by rt. It leaves out the rest, since each place at which
// a goroutine can be stopped is one at which it can leave a mutex locked.
func mayHaveWaited(call *ssa.CallCommon) bool {
	if obj := calledObject(call); obj != nil && obj.Pkg() != nil {
		if isMain(obj.Pkg()) && !call.IsInvoke() {
			return false
		}
		switch name := obj.FullName(); obj.Pkg().Path() {
		case "fmt":
			return strings.HasPrefix(obj.Name(), "F")
		case "sync/atomic":
			return strings.HasPrefix(obj.Name(), "Load")
		case "bufio", "database/sql", "net/http", "net/http/httptest", "text/scanner":
			return true
		case "reflect":
			return name == "reflect.Select" || name == "(reflect.Value).Recv" || name == "(reflect.Value).Send" || name == "(reflect.Value).Call"
		}
	}
	// Whatever else waits for input, a process or a context can fail.
	results := call.Signature().Results()
	return results.Len() > 0 && types.Identical(results.At(results.Len()-1).Type(), types.Universe.Lookup("error").Type())
}

func (f *function) exitIfStopped() {
	f.emit("if %s { %s() }", f.record.PollName(), f.plainHelper("exitIfStopped", rt.ExitIfStopped))
}

// isRelease reports whether a call unlocks, or counts a WaitGroup down.
func isRelease(call *ssa.CallCommon) bool {
	obj := calledObject(call)
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "sync" && (obj.Name() == "Done" || strings.HasSuffix(obj.Name(), "Unlock"))
}

// replacementsFor returns the func values that a call of an interface's method goes
// to in place of the library's own, by the receiver's type. For most it is nil.
func replacementsFor(method *types.Func) (found map[reflect.Type]unsafe.Pointer) {
	for receiver, replacement := range rt.ReplacedMethods(method.Name()) {
		if t, want := reflect.TypeOf(replacement), method.Signature(); t.NumIn() == 1+want.Params().Len() && t.NumOut() == want.Results().Len() {
			if found == nil {
				found = map[reflect.Type]unsafe.Pointer{}
			}
			found[receiver] = forge.FuncPointer(replacement)
		}
	}
	return found
}
