package machine

// Go passes arguments and results in the processor's registers, field by field, if
// they fit. So any such function can be called as if it took and returned them all,
// at a tenth of the cost of reflect's Call. See cmd/compile/abi-internal.md.

import (
	"reflect"
	"unsafe"
)

// Both amd64 and arm64 have at least these.
const (
	integerRegisters = 9
	floatRegisters   = 2
)

type registerFunc func(a, b, c, d, e, f, g, h, i uint64, x, y float64) (_, _, _, _, _, _, _, _, _ uint64, _, _ float64)

// A registerPlan says which register carries each part of a call's arguments and results.
type registerPlan struct{ args, results []part }

// A part is a number or a pointer within a value.
type part struct {
	of           operand
	offset, size uintptr
	isPointer    bool
	register     int // the integer ones, and then those for floats
}

// planRegisters returns nil if any of the call's values needs the stack.
func planRegisters(c *call) *registerPlan {
	var args, results assignment
	for i, arg := range c.args {
		args.add(arg, c.signature.In(i), 0)
	}
	for i, index := range c.results {
		results.add(operand{index: index}, c.signature.Out(i), 0)
	}
	if !args.fits() || !results.fits() {
		return nil
	}
	return &registerPlan{args.parts, results.parts}
}

type assignment struct {
	parts            []part
	integers, floats int
	failed           bool
}

func (a *assignment) fits() bool {
	return !a.failed && a.integers <= integerRegisters && a.floats <= floatRegisters
}

func (a *assignment) add(of operand, t reflect.Type, offset uintptr) {
	integer := func(size uintptr, isPointer bool) {
		a.parts = append(a.parts, part{of, offset, size, isPointer, a.integers})
		a.integers++
		offset += size
	}
	switch kind := t.Kind(); {
	case kind <= reflect.Uintptr:
		integer(t.Size(), false)
	case kind == reflect.Float64:
		a.parts = append(a.parts, part{of, offset, wordSize, false, integerRegisters + a.floats})
		a.floats++
	case kind == reflect.Pointer, kind == reflect.UnsafePointer, kind == reflect.Func, kind == reflect.Map, kind == reflect.Chan:
		integer(wordSize, true)
	case kind == reflect.String, kind == reflect.Slice:
		integer(wordSize, true)
		for range t.Size()/wordSize - 1 {
			integer(wordSize, false)
		}
	case kind == reflect.Struct && t.Size() > 0:
		for field := range t.Fields() {
			a.add(of, field.Type, offset+field.Offset)
		}
	default:
		a.failed = true
	}
}

// call passes pointers as integers. The frame keeps those of the arguments alive. Those of
// the results are in no one's keeping until they are stored, so nothing may be called
// before that: the collector could then stop the goroutine and miss them. Where a signal
// stops it, it takes every word of this function's frame for a pointer.
//
//go:noinline
//go:norace
//go:nocheckptr
func (p *registerPlan) call(f *yaegiFrame, fn unsafe.Pointer) {
	var r [integerRegisters + floatRegisters]uint64
	x, y := (*float64)(unsafe.Pointer(&r[integerRegisters])), (*float64)(unsafe.Pointer(&r[integerRegisters+1]))
	for i := range p.args {
		arg := &p.args[i]
		switch from := unsafe.Add(arg.of.in(f).address(), arg.offset); arg.size {
		case 8:
			r[arg.register] = *(*uint64)(from)
		case 4:
			r[arg.register] = uint64(*(*uint32)(from))
		case 2:
			r[arg.register] = uint64(*(*uint16)(from))
		default:
			r[arg.register] = uint64(*(*uint8)(from))
		}
	}
	r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], *x, *y = (*(*registerFunc)(unsafe.Pointer(&fn)))(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], *x, *y)
	for i := range p.results {
		result := &p.results[i]
		switch to := unsafe.Add(f.data[result.of.index].ptr, result.offset); {
		case result.isPointer:
			*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(unsafe.Pointer(&r[result.register]))
		case result.size == 8:
			*(*uint64)(to) = r[result.register]
		case result.size == 4:
			*(*uint32)(to) = uint32(r[result.register])
		case result.size == 2:
			*(*uint16)(to) = uint16(r[result.register])
		default:
			*(*uint8)(to) = uint8(r[result.register])
		}
	}
}
