package lower

// The builtins that yaegi has right stay. The rest become native functions, which
// is also what go and defer need.
//
//	min(a, b)    r2 = r0; if r1 < r2 { r2 = r1 }
//	clear(m)     clear_1(r0)
//
// yaegi has no min, max or clear, and prints to the wrong stream.

import (
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/probe"
)

// lowerBuiltin writes out a builtin that needs no helper, and reports whether this is one.
func (f *function) lowerBuiltin(instr *ssa.Call, name string) bool {
	args := instr.Call.Args
	switch name {
	case "len", "cap":
		if t := args[0].Type(); is[*types.Pointer](t) {
			f.emit("%s = %d", f.result(instr).written(), arrayLength(args[0]))
		} else {
			f.emit("%s = %s(%s)", f.result(instr).written(), name, f.inRegister(args[0]))
		}
	case "append":
		f.lowerAppend(instr)
	case "delete":
		m, key := f.entry(args[0], args[1])
		f.checkKey(args[0], key)
		f.emit("delete(%s, %s)", m, key)
	case "min", "max":
		f.lowerExtreme(instr, name == "min")
	case "Sizeof":
		f.emit("%s = %d", f.result(instr).written(), f.layoutOf(args[0].Type()).Size())
	case "Alignof":
		f.emit("%s = %d", f.result(instr).written(), f.layoutOf(args[0].Type()).Align())
	case "ssa:deferstack":
		if f.fn.Recover != nil {
			f.convertLayout(f.result(instr), f.defers())
		}
	case "ssa:wrapnilchk":
		f.lowerNilReceiverCheck(instr)
	default:
		return false
	}
	return true
}

func (f *function) lowerAppend(instr *ssa.Call) {
	to := f.result(instr)
	slice, more := f.registerAs(instr.Call.Args[0], to.layout), instr.Call.Args[1]
	switch element := f.appended[more]; {
	case element != nil:
		f.emit("%s = append(%s, %s)", to.written(), slice, f.registerAs(element, to.layout.Elem()))
	case hasInfo(more.Type(), types.IsString):
		f.emitCall(f.parts(instr), f.plainHelper("appendString", func(b []byte, s string) []byte { return append(b, s...) }), slice.String(), f.operand(more))
	default:
		f.emit("%s = append(%s, %s...)", to.written(), slice, f.registerAs(more, to.layout))
	}
}

func (f *function) lowerExtreme(instr *ssa.Call, least bool) {
	best := f.registers.add(f.result(instr).layout)
	f.assign(best, instr.Call.Args[0])
	name, op := "max", ">"
	if least {
		name, op = "min", "<"
	}
	for _, arg := range instr.Call.Args[1:] {
		switch other := f.operand(arg); best.layout.Kind() {
		case reflect.Float32:
			f.emitCall([]*register{best}, f.plainHelper(name, rt.Extreme[float32](least)), best.String(), other)
		case reflect.Float64:
			f.emitCall([]*register{best}, f.plainHelper(name, rt.Extreme[float64](least)), best.String(), other)
		default:
			f.emit("if %s %s %s { %s = %[1]s }", other, op, best, best.updated())
		}
	}
	f.copy(f.result(instr), best)
}

// lowerNilReceiverCheck guards a call of a value's method through a pointer.
func (f *function) lowerNilReceiverCheck(instr *ssa.Call) {
	pointer := f.inRegister(instr.Call.Args[0])
	receiver := f.typeOf(pointee(instr.Type())).Name
	if plain, _, generic := strings.Cut(receiver, "["); generic {
		receiver = plain + "[...]"
	}
	method := constant.StringVal(instr.Call.Args[2].(*ssa.Const).Value)
	message := fmt.Sprintf("value method %s.%s called using nil *%s pointer", receiver, method, receiver[strings.Index(receiver, ".")+1:])
	f.emit("if %s == nil { %s() }", pointer, f.export("raise", reflect.ValueOf(rt.Raise(message))))
	f.copy(f.result(instr), pointer)
}

func (f *function) builtinCallee(name string, call *ssa.CallCommon) callee {
	var in, out []reflect.Type
	for _, arg := range call.Args {
		if strings.HasPrefix(name, "print") && (is[*types.Array](arg.Type()) || is[*types.Struct](arg.Type())) {
			f.refuse("illegal types for operand: print\n\t%s\n\tThe builtin %s takes no array or struct. fmt.Println does.",
				types.TypeString(arg.Type(), (*types.Package).Name), name)
		}
		in = append(in, f.layoutOf(arg.Type()))
	}
	for result := range call.Signature().Results().Variables() {
		out = append(out, f.layoutOf(result.Type()))
	}
	if name == "delete" {
		return f.deleteCallee(call.Args[0].Type())
	}
	layout := signature(in, out...)
	return callee{layout: layout, text: f.once([2]any{name, layout}, func() string {
		if compiled := compiledBuiltin(name, in); compiled != nil {
			symbol := f.helper(name, compiled, layout)
			if name == "close" {
				f.instrument(symbol, func() any { return probe.Channel{Channel: rt.Channel{Layout: layout.In(0)}}.Close })
			}
			return symbol
		}
		reflected := reflectedBuiltin(name, out)
		if reflected == nil {
			f.refuse("%s is not supported here in a cell", name)
		}
		return f.export(name, reflect.MakeFunc(layout, reflected))
	})}
}

func compiledBuiltin(name string, in []reflect.Type) any {
	switch name {
	case "close":
		return rt.Close
	case "panic":
		return rt.Panic
	case "recover":
		return rt.Recover
	case "SliceData":
		return func(slice []byte) *byte { return unsafe.SliceData(slice) }
	case "StringData":
		return func(s string) *byte { return unsafe.StringData(s) }
	case "copy":
		if in[1].Kind() == reflect.String {
			return func(to []byte, from string) int { return copy(to, from) }
		}
	}
	return nil
}

func reflectedBuiltin(name string, out []reflect.Type) func([]reflect.Value) []reflect.Value {
	effect := func(do func(args []reflect.Value)) func([]reflect.Value) []reflect.Value {
		return func(args []reflect.Value) []reflect.Value {
			do(args)
			return nil
		}
	}
	value := func(compute func(args []reflect.Value) any) func([]reflect.Value) []reflect.Value {
		return func(args []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(compute(args)).Convert(out[0])}
		}
	}
	switch name {
	case "print", "println":
		return effect(func(args []reflect.Value) { rt.Print(args, name == "println") })
	case "clear":
		return effect(func(args []reflect.Value) { args[0].Clear() })
	case "copy":
		return value(func(args []reflect.Value) any { return reflect.Copy(args[0], args[1]) })
	case "real":
		return value(func(args []reflect.Value) any { return real(args[0].Complex()) })
	case "imag":
		return value(func(args []reflect.Value) any { return imag(args[0].Complex()) })
	case "complex":
		return value(func(args []reflect.Value) any { return complex(args[0].Float(), args[1].Float()) })
	case "Add":
		return value(func(args []reflect.Value) any {
			return unsafe.Add(args[0].UnsafePointer(), args[1].Convert(intLayout).Int())
		})
	case "String":
		return value(func(args []reflect.Value) any {
			return unsafe.String((*byte)(args[0].UnsafePointer()), args[1].Convert(intLayout).Int())
		})
	case "Slice":
		return value(func(args []reflect.Value) any {
			header := rt.UnsafeSlice(args[0].UnsafePointer(), int(args[1].Convert(intLayout).Int()), out[0].Elem().Size())
			return forge.At(out[0], unsafe.Pointer(&header)).Interface()
		})
	}
	return nil
}
