package lower

// An await is one native call that returns nothing.
//
//	err := t.Await(loop.Sleep(d))    awaitSleep_1(r0, r1, &r2)
//
// This avoids no fault. It spares each switch between tasks a second call, and the
// making of a Coro.

import (
	"go/types"
	"reflect"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/loop"
)

var loopPath = reflect.TypeFor[loop.Task]().PkgPath()

// asCallTo returns v if it is a call of the function with that full name.
func asCallTo(v ssa.Value, name string) *ssa.Call {
	if call, ok := v.(*ssa.Call); ok {
		if fn, ok := call.Call.Value.(*ssa.Function); ok && fn.Synthetic != "" && fn.Blocks == nil {
			if obj, ok := fn.Object().(*types.Func); ok && obj.FullName() == name {
				return call
			}
		}
	}
	return nil
}

func isAwait(call *ssa.Call) bool { return asCallTo(call, "(*"+loopPath+".Task).Await") != nil }

// foldSleep leaves a Sleep to be built where it is awaited: building one has no effect.
func (f *function) foldSleep(call *ssa.Call) {
	if !isAwait(call) {
		return
	}
	if sleep := asCallTo(call.Call.Args[1], loopPath+".Sleep"); sleep != nil && len(*sleep.Referrers()) == 1 && sleep.Block() == call.Block() {
		f.folded[sleep] = true
	}
}

func (f *function) lowerAwait(call *ssa.Call) {
	task, coro := call.Call.Args[0], call.Call.Args[1]
	hint, await := "await", any(func(t *loop.Task, c loop.Coro, err *error) { *err = t.Await(c) })
	if sleep, ok := coro.(*ssa.Call); ok && f.folded[sleep] {
		coro = sleep.Call.Args[0]
		hint, await = "awaitSleep", func(t *loop.Task, d time.Duration, err *error) { *err = t.Await(loop.Sleep(d)) }
	}
	err := f.result(call)
	name := f.sharedHelper(hint, await, signature(takes(f.layoutOf(task.Type()), f.layoutOf(coro.Type()), reflect.PointerTo(err.layout))))
	t, c := f.operand(task), f.operand(coro)
	f.mark()
	f.emitCall(nil, name, t, c, "&"+err.written())
}
