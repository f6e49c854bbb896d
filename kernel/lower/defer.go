package lower

// A function that defers runs its body under rt.Guard, with its results outside.
//
//	func f() (err error) {    func F_f_1() (T_2) {
//		defer g(x)                result0 := new(T_2)
//		...                       guard_3(func(r0 T_4) { defer_5(r0, g_6, r1); ... })
//	}                             return *result0
//	                          }
//
// yaegi reads a deferred call's arguments late, and its recover ignores who calls it.

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

// guarded returns the signature and body of a function that defers.
func (f *function) guarded() string {
	// The outer frame has no site, so that it counts as no call.
	parameters := f.receiveParameters()
	f.enter(parameters, false)
	var results, written []string
	for i, loaded := range f.fn.Recover.Instrs[len(f.fn.Recover.Instrs)-1].(*ssa.Return).Results {
		cell := loaded.(*ssa.UnOp).X
		f.named[cell] = fmt.Sprint("result", i)
		f.emit("%s := new(%s)", f.named[cell], f.typeName(f.results()[i]))
		results = append(results, "*"+f.named[cell])
	}
	// The body has registers of its own, so the parameters go by other names in it.
	for i, r := range parameters {
		written = append(written, fmt.Sprint("parameter", i))
		f.emit("%s := %s", written[i], r)
	}
	const bodyMark = "BODY"
	body := signature(takes(wordLayout))
	f.emit("%s(func%s)", f.sharedHelper("guard", rt.Guard, signature(takes(body))), bodyMark)
	returned := f.temporaries(f.results())
	for i, r := range returned {
		f.emit("%s = %s", r.written(), results[i])
	}
	f.emit("return %s", strings.Join(texts(returned), ", "))
	outer := f.finish(f.results())

	f.registers, f.assigned, f.blocks = nil, map[ssa.Value][]*register{}, nil
	f.begin(new(block))
	f.defers().parameter = true
	f.emit("// %s", f.defers().written())
	for i, p := range f.fn.Params {
		f.emit("%s = %s", f.result(p).written(), written[i])
	}
	f.lowerBlocks()
	before, after, _ := strings.Cut(outer, "(func"+bodyMark)
	return before + "(func" + f.finish(nil) + after
}

// defers returns the register that holds the guarded body's *rt.Defers.
func (f *function) defers() *register {
	if f.assigned[f.fn] == nil {
		f.assigned[f.fn] = f.temporaries(takes(wordLayout))
	}
	return f.assigned[f.fn][0]
}

func (f *function) lowerDefer(instr *ssa.Defer) {
	var defers *register
	if instr.DeferStack != nil { // in the body of a range over func, they are its function's
		defers = f.registerAs(instr.DeferStack, wordLayout)
	} else {
		defers = f.defers()
	}
	position := f.Position(instr.Pos())
	position.Func = f.tracebackName(f.fn)
	statement := &rt.DeferStatement{Site: &rt.Site{Function: f.record, Position: position}, Releases: isRelease(&instr.Call)}
	f.bind(instr, "defer", &instr.Call, defers.String(), statement.Defer)
}

// bind evaluates a call's function and arguments, and hands the call, unmade, to use, by the helper that it returns.
// Calls with the same key share a helper.
func (f *function) bind(key any, hint string, call *ssa.CallCommon, word string, use func(unsafe.Pointer, func())) (helper string) {
	c := f.callee(call)
	as := signature(slices.AppendSeq(takes(wordLayout, c.layout), c.layout.Ins()))
	name := f.once([3]any{key, hint, as}, func() string {
		if c.layout == reflect.TypeFor[func()]() {
			return f.helper(hint, use, as)
		}
		return f.export(hint, reflect.MakeFunc(as, func(args []reflect.Value) []reflect.Value {
			use(args[0].UnsafePointer(), rt.Bind(args[1], args[2:]))
			return nil
		}))
	})
	f.emitCall(nil, name, append([]string{word, c.text}, c.args...)...)
	return name
}

func (f *function) lowerPanic(instr *ssa.Panic) {
	value := f.operand(instr.X)
	f.mark()
	switch b := instr.Block(); b.Comment { // go/ssa adds these two to a range over func
	case "yield-invalid":
		test := b.Preds[0].Instrs[len(b.Preds[0].Instrs)-1].(*ssa.If).Cond.(*ssa.BinOp)
		f.emit("%s(*%s)", f.plainHelper("lateYield", rt.LateYield), f.operand(test.X.(*ssa.UnOp).X))
	case "rangefunc.resume.busy":
		const message = "runtime error: range function recovered a loop body panic and did not resume panicking"
		f.emit("%s()", f.export("raise", reflect.ValueOf(rt.Raise(message))))
	default:
		f.emit("%s(%s)", f.sharedHelper("panic", rt.Panic, signature(takes(f.layoutOf(anyType)))), value)
	}
	var zeros []string
	if f.fn.Recover == nil {
		for _, layout := range f.results() {
			zeros = append(zeros, f.zeroOf(layout))
		}
	}
	f.emit("return %s", strings.Join(zeros, ", "))
}
