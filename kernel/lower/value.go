package lower

// An operand is a register, a simple literal or a symbol.
//
//	math.Pi / 2    const_1, a symbol that holds the float64
//
// yaegi rounds and overflows constants in its own way.

import (
	"go/constant"
	"go/types"
	"math"
	"reflect"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

// result returns the register of an instruction that has one value.
func (f *function) result(v ssa.Value) *register { return f.parts(v)[0] }

func (f *function) parts(v ssa.Value) []*register {
	if f.assigned[v] != nil {
		return f.assigned[v]
	}
	var layouts []reflect.Type
	switch v := v.(type) {
	case *ssa.Phi:
		f.incoming(v)
		return f.assigned[v]
	case *ssa.Range:
		layouts = f.rangeLayouts(v)
	case *ssa.Next:
		layouts = f.nextLayouts(v)
	default:
		if tuple, ok := v.Type().(*types.Tuple); ok {
			for part := range tuple.Variables() {
				layouts = append(layouts, f.layoutOf(part.Type()))
			}
		} else {
			layouts = takes(f.layoutOf(v.Type()))
		}
	}
	f.assigned[v] = f.temporaries(layouts)
	return f.assigned[v]
}

func (f *function) isRegister(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Const, *ssa.Global, *ssa.Function:
		return false
	}
	return f.named[v] == ""
}

// operand returns an expression for v that has no effects.
func (f *function) operand(v ssa.Value) string {
	switch v := v.(type) {
	case *ssa.Const:
		return f.constant(v)
	case *ssa.Global:
		return f.global(view{of: v})
	case *ssa.Function:
		if v.Parent() == nil {
			return f.functionName(v)
		}
		r := f.registers.add(f.layoutOf(v.Type()))
		f.makeClosure(r, v, nil, true)
		return r.String()
	}
	if name := f.named[v]; name != "" {
		return name
	}
	return f.result(v).String()
}

func (f *function) inRegister(v ssa.Value) *register {
	if f.isRegister(v) {
		return f.result(v)
	}
	r := f.registers.add(f.layoutOf(v.Type()))
	f.assign(r, v)
	return r
}

// operandAs returns v in a layout that may be another view of the same memory.
func (f *function) operandAs(v ssa.Value, layout reflect.Type) string {
	if c, ok := v.(*ssa.Const); ok && c.Value == nil {
		return f.zeroOf(layout)
	}
	if f.layoutOf(v.Type()) == layout {
		return f.operand(v)
	}
	return f.registerAs(v, layout).String()
}

func (f *function) registerAs(v ssa.Value, layout reflect.Type) *register {
	from := f.inRegister(v)
	if from.layout == layout {
		return from
	}
	r := f.registers.add(layout)
	f.convertLayout(r, from)
	return r
}

func (f *function) assign(to *register, v ssa.Value) {
	if f.isRegister(v) {
		f.convertLayout(to, f.result(v))
	} else {
		f.emit("%s = %s", to.written(), f.operandAs(v, to.layout))
	}
}

func (f *function) copy(to, from *register) {
	f.current.lines = append(f.current.lines, line{text: to.written() + " = " + from.String(), to: to, from: from})
}

// convertLayout copies between registers whose layouts store their values alike.
func (f *function) convertLayout(to, from *register) {
	switch kind := to.layout.Kind(); {
	case to.layout == from.layout:
		f.copy(to, from)
	case kind == reflect.Struct || kind == reflect.Array || kind == reflect.Slice:
		as := signature(takes(reflect.PointerTo(to.layout), reflect.PointerTo(from.layout)))
		f.emit("%s(&%s, &%s)", f.sharedHelper("move", rt.Move(to.layout), as), to.written(), from)
	default:
		f.emitCall([]*register{to}, f.sharedHelper("word", rt.Word, signature(takes(from.layout), to.layout)), from.String())
	}
}

func (f *function) zeroOf(layout reflect.Type) string {
	switch kind := layout.Kind(); {
	case kind == reflect.Bool:
		return "false"
	case kind == reflect.String:
		return `""`
	case kind <= reflect.Uintptr:
		return "0"
	}
	return f.zero(layout)
}

func (f *function) constant(c *ssa.Const) string {
	layout := f.layoutOf(c.Type())
	switch kind := layout.Kind(); {
	case c.Value == nil:
		return f.zeroOf(layout)
	case kind == reflect.UnsafePointer: // go/ssa has folded unsafe.Pointer(uintptr(n))
		r := f.registers.add(layout)
		f.assign(r, ssa.NewConst(c.Value, types.Typ[types.Uintptr]))
		return r.String()
	case kind == reflect.Bool:
		return c.Value.String()
	case kind == reflect.String:
		return strconv.Quote(constant.StringVal(c.Value))
	case kind <= reflect.Uintptr:
		if n, exact := constant.Int64Val(constant.ToInt(c.Value)); exact && n >= 0 && n <= math.MaxInt32 {
			return strconv.FormatInt(n, 10)
		}
	}
	value := constantValue(c, layout)
	return f.once(value.Interface(), func() string { return f.export("const", value) })
}

func constantValue(c *ssa.Const, layout reflect.Type) reflect.Value {
	part := func(v constant.Value, bits int) float64 {
		x, _ := constant.Float64Val(v)
		if bits == 32 {
			rounded, _ := constant.Float32Val(v)
			x = float64(rounded)
		}
		return x + 0 // a constant is never a negative zero
	}
	v := reflect.New(layout).Elem()
	switch {
	case c.Value == nil:
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(part(constant.Real(c.Value), layout.Bits()))
	case v.CanComplex():
		v.SetComplex(complex(part(constant.Real(c.Value), layout.Bits()/2), part(constant.Imag(c.Value), layout.Bits()/2)))
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	default:
		v.SetString(constant.StringVal(c.Value))
	}
	return reflect.ValueOf(v.Interface())
}

// smallConstant returns v's value if it is a constant that is fit for a literal.
func smallConstant(v ssa.Value) (n int, ok bool) {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil || !hasInfo(c.Type(), types.IsInteger) {
		return 0, false
	}
	value, exact := constant.Int64Val(constant.ToInt(c.Value))
	return int(value), exact && value >= 0 && value <= math.MaxInt32
}

// asInt returns an integer operand as an int.
func (f *function) asInt(v ssa.Value) string {
	if _, small := smallConstant(v); small || f.layoutOf(v.Type()) == intLayout {
		return f.operand(v)
	}
	r := f.registers.add(intLayout)
	f.emit("%s = int(%s)", r.written(), f.inRegister(v))
	return r.String()
}
