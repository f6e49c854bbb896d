package lower

// Indexing and slicing stay, after a site that knows their bounds.
//
//	make([]int, n)    r1 = makeSlice_1(r0, r0)
//	array[1:]         r1 = sliceOf_2(r0); r1 = r1[1:]

import (
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

func (f *function) lowerIndex(instr *ssa.Index) {
	x := f.inRegister(instr.X)
	of := bound{register: x}
	if x.layout.Kind() == reflect.Array {
		of = bound{Operand: rt.Operand{Constant: x.layout.Len()}}
	}
	text, index := f.index(instr.Index, of)
	f.mark(bounds{of, []bound{index}})
	f.emit("%s = %s[%s]", f.result(instr).written(), x, text)
}

func (f *function) lowerSlice(instr *ssa.Slice) {
	if isMadeSlice(instr.X) {
		f.makeSlice(instr, f.asInt(instr.High), strconv.Itoa(arrayLength(instr.X)))
		return
	}
	x := f.inRegister(instr.X)
	of := bound{register: x}
	if is[*types.Pointer](instr.X.Type()) {
		of = bound{Operand: rt.Operand{Constant: arrayLength(instr.X)}}
		x = f.wholeArray(instr.X)
	}
	to := f.result(instr)
	if instr.Low == nil && instr.High == nil {
		f.convertLayout(to, x)
		return
	}
	if to.layout != x.layout {
		to = f.registers.add(x.layout)
		defer f.convertLayout(f.result(instr), to)
	}
	spelled, indexes := f.sliceIndexes(instr)
	f.mark(bounds{of, indexes})
	f.emit("%s = %s[%s]", to.written(), x, strings.Join(spelled, ":"))
}

func (f *function) wholeArray(pointer ssa.Value) *register {
	array := f.inRegister(pointer)
	whole := f.registers.add(reflect.SliceOf(array.layout.Elem().Elem()))
	if !f.isInPlace(pointer) {
		f.mark()
	}
	if f.isInPlace(pointer) && !f.isLarge(pointee(pointer.Type())) {
		f.emit("%s = (*%s)[:]", whole.written(), array)
	} else {
		f.emitCall([]*register{whole}, f.sharedHelper("sliceOf", rt.SliceOf(arrayLength(pointer)), signature(takes(array.layout), whole.layout)), array.String())
	}
	return whole
}

func (f *function) sliceIndexes(instr *ssa.Slice) (spelled []string, indexes []bound) {
	values := []ssa.Value{instr.Low, instr.High}
	if instr.Max != nil {
		values = append(values, instr.Max)
	}
	floor := 0 // yaegi refuses constants that are out of order
	for i, v := range values {
		text, index := "", bound{Operand: rt.Operand{Omitted: i > 0}}
		if n, small := smallConstant(v); small && n >= floor {
			text, index, floor = f.operand(v), bound{Operand: rt.Operand{Constant: n}}, n
		} else if v != nil {
			index = bound{register: f.inRegister(v)}
			text = index.register.String()
		}
		spelled, indexes = append(spelled, text), append(indexes, index)
	}
	return spelled, indexes
}

// isMadeSlice finds the array that go/ssa slices for a make with a constant capacity.
// That would word the error of a bad length wrongly.
func isMadeSlice(v ssa.Value) bool {
	array, ok := v.(*ssa.Alloc)
	return ok && array.Comment == "makeslice"
}

func (f *function) makeSlice(instr ssa.Value, length, capacity string) {
	layout := f.result(instr).layout
	f.mark()
	f.emitCall(f.parts(instr), f.sharedHelper("makeSlice", rt.MakeSlice(layout), signature(takes(intLayout, intLayout), layout)), length, capacity)
}
