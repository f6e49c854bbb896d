package lower

// A variable whose address is taken, or that a closure shares, is a cell of its
// own on the heap. Fields go by number.
//
//	p := &Point{X: 1}    r0 = new(T_1); r0.F0 = 1
//	a, b = b, a          both are read before either is written
//
// yaegi shares a loop's variables between iterations, assigns tuples in order,
// and cannot set unexported fields.

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// A place is an expression that can be assigned to.
type place struct {
	local    *register // that it is, or is part of
	path     string    // the rest of it
	checks   []bounds
	canPanic bool
}

func (p place) read() string {
	if p.local != nil {
		return p.local.String() + p.path
	}
	return p.path
}

func (p place) written() string {
	switch {
	case p.local == nil:
		return p.path
	case p.path == "":
		return p.local.written()
	}
	return p.local.updated() + p.path
}

func (f *function) markPlace(p place) {
	if p.canPanic {
		f.mark(p.checks...)
	}
}

// placeAt returns what address points at.
func (f *function) placeAt(address ssa.Value) place {
	if local := f.local(address); local != nil {
		return place{local: local}
	}
	if instr, ok := address.(ssa.Instruction); ok && f.folded[instr] {
		return f.part(address)
	}
	return place{path: "(*" + f.operand(address) + ")", canPanic: !f.isInPlace(address)}
}

// part returns the field or element that an instruction takes the address of.
func (f *function) part(address ssa.Value) place {
	if field, ok := address.(*ssa.FieldAddr); ok {
		p := f.placeAt(field.X)
		if instr, ok := field.X.(ssa.Instruction); p.local == nil && (!ok || !f.folded[instr]) {
			p.path = p.path[len("(*") : len(p.path)-len(")")]
		}
		p.path += "." + forge.FieldName(field.Field)
		return p
	}
	element := address.(*ssa.IndexAddr)
	var p place
	var of bound
	if is[*types.Slice](element.X.Type()) {
		of.register = f.inRegister(element.X)
		p.path = of.register.String()
	} else if global, ok := element.X.(*ssa.Global); ok {
		p.path, of.Constant = f.global(view{of: global, isSlice: true}), arrayLength(element.X)
	} else {
		p, of.Constant = f.placeAt(element.X), arrayLength(element.X)
	}
	text, index := f.index(element.Index, of)
	p.path += "[" + text + "]"
	if !f.isInPlace(element) {
		p.checks, p.canPanic = append(p.checks, bounds{of, []bound{index}}), true
	}
	return p
}

func arrayLength(pointer ssa.Value) int {
	return int(pointee(pointer.Type()).Underlying().(*types.Array).Len())
}

// needsHelper reports whether spelling an address out would mention a large value.
func (f *function) needsHelper(address ssa.Value) bool {
	if element, ok := address.(*ssa.IndexAddr); ok {
		_, global := element.X.(*ssa.Global)
		return !global && is[*types.Pointer](element.X.Type()) && f.isLarge(pointee(element.X.Type()))
	}
	return f.isLarge(pointee(address.Type()))
}

func (f *function) lowerAddress(address ssa.Value) {
	to := f.result(address)
	if !f.needsHelper(address) {
		p := f.part(address)
		f.markPlace(p)
		f.emit("%s = &%s", to.written(), p.read())
		return
	}
	f.mark()
	switch address := address.(type) {
	case *ssa.FieldAddr:
		base := f.inRegister(address.X)
		offset := rt.Offset(forge.FieldOffset(base.layout.Elem(), address.Field))
		f.emitCall(f.parts(address), f.helper("field", offset, signature(takes(base.layout), to.layout)), base.String())
	case *ssa.IndexAddr:
		base := f.inRegister(address.X)
		find := rt.Element(base.layout.Elem(), !hasInfo(address.Index.Type(), types.IsUnsigned))
		f.emitCall(f.parts(address), f.helper("element", find, signature(takes(base.layout, intLayout), to.layout)), base.String(), f.asInt(address.Index))
	}
}

func (f *function) lowerAlloc(instr *ssa.Alloc) {
	if local := f.local(instr); local != nil {
		f.emit("%s = %s", local.written(), f.zeroOf(local.layout))
	} else if f.named[instr] == "" && !isMadeSlice(instr) {
		f.emit("%s = new(%s)", f.result(instr).written(), f.typeName(f.layoutOf(pointee(instr.Type()))))
		f.nameObjects(instr)
	}
}

func (f *function) lowerLoad(instr *ssa.UnOp) {
	p := f.placeAt(instr.X)
	if len(*instr.Referrers()) == 0 && !p.canPanic {
		f.probeAccess(p, instr.X, false)
		return
	} else if p.local != nil && p.path == "" {
		f.copy(f.result(instr), p.local)
		return
	}
	f.markPlace(p)
	f.probeAccess(p, instr.X, false)
	f.emit("%s = %s", f.result(instr).written(), unparenthesised(p.read()))
}

func (f *function) lowerStore(instr *ssa.Store) {
	if field, ok := instr.Addr.(*ssa.FieldAddr); ok && pointee(field.X.Type()).Underlying().(*types.Struct).Field(field.Field).Name() == "_" {
		return
	}
	p := f.placeAt(instr.Addr)
	if p.local != nil && p.path == "" {
		f.assign(p.local, instr.Val)
		return
	}
	value := f.operandAs(instr.Val, f.layoutOf(pointee(instr.Addr.Type())))
	f.markPlace(p)
	if !returnsItself(instr) {
		f.probeAccess(p, instr.Addr, true)
	}
	f.emit("%s = %s", unparenthesised(p.written()), value)
}

func unparenthesised(text string) string {
	if text[0] == '(' && text[len(text)-1] == ')' {
		return text[1 : len(text)-1]
	}
	return text
}

func (f *function) lowerField(instr *ssa.Field) {
	f.emit("%s = %s.%s", f.result(instr).written(), f.inRegister(instr.X), forge.FieldName(instr.Field))
}

// index returns an index as text and as a bound. yaegi refuses a constant that is
// out of range, where Go may have a variable that go/ssa has seen through.
func (f *function) index(v ssa.Value, of bound) (string, bound) {
	if n, small := smallConstant(v); small && (of.register != nil || n < of.Constant) {
		return fmt.Sprint(n), bound{Operand: rt.Operand{Constant: n}}
	}
	r := f.inRegister(v)
	return r.String(), bound{register: r}
}
