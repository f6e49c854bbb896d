package lower

// An interface value is the two words that compiled Go would hold, and helpers
// make and inspect them.
//
//	var s Shape = c      r1 = box_1(&r0)
//	s.Area()             r2 = (method_Area_2(r1)); r3 = r2(r1.Data)
//	c, ok := s.(Circle)  r4 = assert_3(r1, &r0)
//
// yaegi wraps values in types of its own, which native code can see, and its type
// switches and assertions disagree with Go's.

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

func isFile(t *forge.Type) bool {
	return t.Kind == reflect.Pointer && t.Name == "" && t.Elem.Native == reflect.TypeFor[os.File]()
}

// standsIn reports whether t is an interface that holds a stand-in in place of a standard file.
func standsIn(t *forge.Type) bool {
	return t.Kind == reflect.Interface && !t.IsEmptyInterface() && reflect.TypeFor[*os.File]().Implements(t.Real())
}

// wrapper returns what puts a value in an interface of type t. A standard file must
// have one form there, however it came, or it would be two map keys: the stand-in
// if t has methods, and itself if not.
func wrapper(t *forge.Type) func(value any) forge.Interface {
	switch {
	case t.IsEmptyInterface():
		return func(value any) forge.Interface { return t.Wrap(rt.StoodFor(value)) }
	case standsIn(t):
		return func(value any) forge.Interface {
			if file, ok := value.(*os.File); ok {
				value = rt.StandIn(file)
			}
			return t.Wrap(value)
		}
	}
	return t.Wrap
}

// admitResults gives the standard files that a library returns their one form.
func (f *function) admitResults(call *ssa.CallCommon, results []*register) {
	if fn := call.StaticCallee(); fn != nil && !f.isNative(fn) || fn == nil && !call.IsInvoke() {
		return
	}
	for i, r := range results {
		if t := f.typeOf(call.Signature().Results().At(i).Type()); standsIn(t) {
			f.emitCall([]*register{r}, f.changer(t, t), r.String())
		}
	}
}

func (f *function) lowerBox(instr *ssa.MakeInterface) {
	to, from := f.typeOf(instr.Type()), f.typeOf(instr.X.Type())
	if c, ok := instr.X.(*ssa.Const); ok && c.Value != nil && from.Native != nil && from.Kind != reflect.UnsafePointer && to.IsEmptyInterface() {
		boxed := to.Wrap(constantValue(c, from.Layout()).Convert(from.Native).Interface())
		f.emit("%s = %s", f.result(instr).written(), f.export("boxed", reflect.ValueOf(forge.At(to.Layout(), unsafe.Pointer(&boxed)).Interface())))
		return
	}
	name := f.once([3]any{"box", to, from}, func() string {
		box := func(p unsafe.Pointer) forge.Interface { return to.Box(from, p) }
		if isFile(from) {
			wrap := wrapper(to)
			box = func(p unsafe.Pointer) forge.Interface { return wrap(*(**os.File)(p)) }
		}
		return f.helper("box", box, signature(takes(reflect.PointerTo(from.Layout())), to.Layout()))
	})
	f.emitCall(f.parts(instr), name, "&"+f.inRegister(instr.X).String())
}

func (f *function) changeInterface(instr, x ssa.Value) {
	to, from := f.typeOf(instr.Type()), f.typeOf(x.Type())
	if to == from || to.IsEmptyInterface() && from.IsEmptyInterface() {
		f.assign(f.result(instr), x)
		return
	}
	f.emitCall(f.parts(instr), f.changer(to, from), f.operand(x))
}

func (f *function) changer(to, from *forge.Type) string {
	return f.once([3]any{"change", to, from}, func() string {
		wrap := wrapper(to)
		change := func(i forge.Interface) forge.Interface { return wrap(from.Unwrap(i)) }
		return f.helper("change", change, signature(takes(from.Layout()), to.Layout()))
	})
}

func (f *function) lowerAssert(instr *ssa.TypeAssert) {
	to, from := f.typeOf(instr.AssertedType), f.typeOf(instr.X.Type())
	name := f.once([4]any{"assert", to, from, instr.CommaOk}, func() string {
		must, mayBeFile, wrap := !instr.CommaOk, to.IsEmptyInterface() || standsIn(to), wrapper(to)
		assert := func(i forge.Interface, dst unsafe.Pointer) bool {
			if isFile(to) {
				i = from.Wrap(rt.StoodFor(from.Unwrap(i)))
			}
			ok := from.Assert(i, to, dst)
			if must && !ok {
				panic(from.AssertionError(rt.StoodFor(from.Unwrap(i)), to))
			}
			if ok && mayBeFile {
				*(*forge.Interface)(dst) = wrap(from.Unwrap(i))
			}
			return ok
		}
		return f.helper("assert", assert, signature(takes(from.Layout(), reflect.PointerTo(to.Layout())), boolLayout))
	})
	x := f.operand(instr.X)
	if !instr.CommaOk {
		f.mark()
	}
	f.emitCall(f.parts(instr)[1:], name, x, "&"+f.result(instr).written())
}

func (f *function) compareInterfaces(op token.Token, x, y ssa.Value) string {
	left, right := f.typeOf(x.Type()), f.typeOf(y.Type())
	name := f.once([4]any{"equal", left, right, op}, func() string {
		equal := op == token.EQL
		compare := func(a, b forge.Interface) bool {
			return (rt.StoodFor(left.Unwrap(a)) == rt.StoodFor(right.Unwrap(b))) == equal
		}
		return f.helper("compare", compare, signature(takes(left.Layout(), right.Layout()), boolLayout))
	})
	a, b := f.operand(x), f.operand(y)
	f.mark()
	return fmt.Sprintf("%s(%s, %s)", name, a, b)
}

// methodCallee finds the method of a call through an interface.
func (f *function) methodCallee(call *ssa.CallCommon) callee {
	receiver := f.inRegister(call.Value)
	own := f.layoutOf(call.Method.Signature())
	index := slices.IndexFunc(sortedMethods(call.Value.Type().Underlying().(*types.Interface)), func(m *types.Func) bool { return m.Id() == call.Method.Id() })
	method := f.registers.add(withReceiver(wordLayout, own))
	iface, replaced := f.typeOf(call.Value.Type()), replacementsFor(call.Method)
	find := func(i forge.Interface) unsafe.Pointer {
		if i.Tab == 0 {
			rt.NilDereference()
		}
		if replaced != nil {
			if replacement := replaced[reflect.TypeOf(iface.Unwrap(i))]; replacement != nil {
				return replacement
			}
		}
		return i.MethodFunc(index)
	}
	f.mark()
	hint := fmt.Sprint("method", index, "_", call.Method.Name())
	finder := f.instrument(f.sharedHelper(hint, find, signature(takes(receiver.layout), method.layout)), routedMethod(iface, call.Method.Name(), find))
	f.emitCall([]*register{method}, finder, receiver.String())
	return callee{method.String(), method.layout, []string{receiver.String() + ".Data"}}
}

func withReceiver(receiver, method reflect.Type) reflect.Type {
	return signature(slices.AppendSeq(takes(receiver), method.Ins()), slices.Collect(method.Outs())...)
}
