package lower

// Every call has a line of its own, with plain operands and no "...".
//
//	n, err := fmt.Println(a, b)    r3, r4 = Println_1(r2)     r2 is the []any
//
// A native function is viewed under a signature of layouts, so yaegi converts
// nothing on the way in or out.

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/probe"
)

// A callee is a func value, with the arguments that it has been given so far.
type callee struct {
	text   string
	layout reflect.Type
	args   []string
}

func (f *function) lowerCall(instr *ssa.Call) {
	if builtin, ok := instr.Call.Value.(*ssa.Builtin); ok && f.lowerBuiltin(instr, builtin.Name()) {
		return
	}
	watcher := f.Watchers[instr.Pos()]
	if isAwait(instr) {
		f.lowerAwait(instr)
	} else {
		f.lowerPlainCall(instr, len(*instr.Referrers()) > 0 || watcher != nil)
	}
	if !isAwait(instr) && mayHaveWaited(&instr.Call) {
		f.exitIfStopped()
	}
	if watcher != nil {
		err := f.parts(instr)[len(f.parts(instr))-1]
		f.emit("if %s.Tab != 0 { %s(%[1]s) }", err, f.helper("unread", watcher, signature(takes(err.layout))))
	}
}

func (f *function) lowerPlainCall(instr *ssa.Call, wantsResults bool) {
	c := f.callee(&instr.Call)
	if fn, ok := instr.Call.Value.(*ssa.Function); ok && fn.Parent() == nil && !f.isNative(fn) {
		if own := f.code.defined[f.slotOf(fn)]; own != nil {
			c.text = own.Symbol
		}
	}
	var results []*register
	if wantsResults {
		results = f.parts(instr)
	}
	f.mark()
	f.emitCall(results, c.text, c.args...)
	f.admitResults(&instr.Call, results)
}

// callee evaluates the function and arguments of a call.
func (f *function) callee(call *ssa.CallCommon) callee {
	var c callee
	switch fn := call.Value.(type) {
	case *ssa.Builtin:
		c = f.builtinCallee(fn.Name(), call)
	case *ssa.Function:
		if c.layout = f.functionLayout(fn); fn.Parent() == nil {
			c.text = f.functionName(fn)
		} else {
			made := f.registers.add(c.layout)
			f.makeClosure(made, fn, nil, false)
			c.text = made.String()
		}
	default:
		if call.IsInvoke() {
			c = f.methodCallee(call)
		} else {
			r := f.inRegister(fn)
			c.text, c.layout = r.String(), r.layout
		}
	}
	for _, arg := range call.Args {
		c.args = append(c.args, f.operandAs(arg, c.layout.In(len(c.args))))
	}
	return c
}

func (f *function) emitCall(results []*register, fn string, args ...string) {
	call := fn + "(" + strings.Join(args, ", ") + ")"
	if len(results) == 0 {
		f.emit("%s", call)
		return
	}
	if len(results) == 1 && results[0].layout.Kind() == reflect.Func {
		call = "(" + call + ")" // or yaegi would replace the variable itself, not its value
	}
	written := make([]string, len(results))
	for i, r := range results {
		written[i] = r.written()
	}
	f.emit("%s = %s", strings.Join(written, ", "), call)
}

func (f *function) lowerReturn(instr *ssa.Return) {
	if f.fn.Recover != nil {
		f.emit("return")
		return
	}
	var values []string
	for i, layout := range f.results() {
		values = append(values, f.operandAs(instr.Results[i], layout))
	}
	f.emit("return %s", strings.Join(values, ", "))
}

func (b *build) functionLayout(fn *ssa.Function) reflect.Type {
	layout := b.layoutOf(fn.Signature)
	if receiver := fn.Signature.Recv(); receiver != nil {
		return withReceiver(b.layoutOf(receiver.Type()), layout)
	}
	return layout
}

// functionName returns the symbol of a function that is not a literal.
func (f *function) functionName(fn *ssa.Function) string {
	if obj := fn.Object(); obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == literalsPath {
		return f.once(fn, func() string { return f.export(strings.TrimRight(fn.Name(), "_0123456789"), f.literalHelper(fn)) })
	}
	if f.isNative(fn) {
		return f.once(fn, func() string {
			obj := fn.Object().(*types.Func)
			name, native := obj.FullName(), f.native(obj)
			return f.instrument(f.helper(fn.Name(), native, f.functionLayout(fn)), func() any { return probe.Func(name, native) })
		})
	}
	// An instance calls the methods of its type arguments without naming them.
	if need := f.Binding(fn.Object()); need != nil && len(f.owner.TypeArgs()) > 0 && !slices.Contains(f.record.Needs, need) {
		f.record.Needs = append(f.record.Needs, need)
	}
	f.provide(fn, f.slotOf(fn))
	return f.slotName(fn)
}

func (b *build) slotName(fn *ssa.Function) string {
	s := b.slotOf(fn)
	return b.once(s, func() string { return b.export(fn.Name(), s.Func(b.functionLayout(fn))) })
}

func (b *build) isNative(fn *ssa.Function) bool {
	if obj := fn.Object(); obj != nil && !isMain(obj.Pkg()) {
		return !isLibrary(obj.Pkg()) && (!b.hasBody(fn) || fn.Origin() != nil && fn.Origin().Syntax() == nil)
	}
	return b.Hooks[fn.Name()] != nil
}

// native returns a compiled function, or a method as a function of its receiver.
func (b *build) native(obj *types.Func) any {
	if isMain(obj.Pkg()) {
		return b.Hooks[obj.Name()]
	}
	if replacement := rt.Replacement(obj.FullName()); replacement != nil {
		return replacement
	}
	if receiver := obj.Signature().Recv(); receiver == nil {
		if fn, found := packages.Value(obj.Pkg().Path(), obj.Name()); found {
			return fn.Interface()
		}
	} else if method, found := b.typeOf(receiver.Type()).Real().MethodByName(obj.Name()); found {
		return method.Func.Interface()
	}
	b.refuse("%s is not available in a cell", obj.FullName())
	return nil
}
