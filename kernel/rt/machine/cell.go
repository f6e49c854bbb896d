package machine

// A frame holds a reflect.Value for each result, parameter, variable and temporary.

import (
	"reflect"
	"unsafe"
)

// A cell mirrors reflect.Value.
type cell struct {
	typ  *Record
	ptr  unsafe.Pointer
	flag uintptr
}

// The rest of a cell's flag is its kind.
const (
	cellIsIndirect = 1 << 7
	cellIsVariable = 1<<8 | cellIsIndirect
)

func variableAt(r *Record, address unsafe.Pointer) cell {
	return cell{r, address, uintptr(r.kind) | cellIsVariable}
}

func cellOf(v reflect.Value) *cell   { return (*cell)(unsafe.Pointer(&v)) }
func (c *cell) value() reflect.Value { return *(*reflect.Value)(unsafe.Pointer(c)) }

// address returns where the value is. It is nil for what a nil pointer points at.
func (c *cell) address() unsafe.Pointer {
	if c.flag&cellIsIndirect == 0 && c.typ != nil {
		return unsafe.Pointer(&c.ptr)
	}
	return c.ptr
}

func (c *cell) set(from *cell) {
	if c.typ == from.typ && c.flag&cellIsVariable == cellIsVariable {
		copyValue(c.typ, c.ptr, from.address())
	} else {
		c.value().Set(from.value()) // which converts, or panics for a nil pointer's target
	}
}

// copyValue is Move, but quicker for a number or a pointer.
func copyValue(r *Record, dst, src unsafe.Pointer) {
	switch {
	case r.size == 1:
		*(*byte)(dst) = *(*byte)(src)
	case r.size == 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case r.size != wordSize:
		Move(r, dst, src)
	case r.pointerBytes == 0:
		*(*[wordSize]byte)(dst) = *(*[wordSize]byte)(src)
	default:
		*(*unsafe.Pointer)(dst) = *(*unsafe.Pointer)(src)
	}
}

// An operand is the cell in which a node leaves its value.
type operand struct {
	constant     *cell
	level, index int
}

const globalLevel = -1

func (o *operand) in(f *yaegiFrame) *cell {
	if o.constant != nil {
		return o.constant
	}
	if o.level == globalLevel {
		f = f.root
	}
	for range o.level {
		f = f.anc
	}
	return &f.data[o.index]
}

// operandOf finds n's value, and reports whether that is stored as a value of type want.
func operandOf(n *node, want reflect.Type) (o operand, ok bool) {
	switch {
	case n.rval.IsValid():
		settleConstant(n)
		v := n.rval
		if v.CanInt() && want.Kind() >= reflect.Int && want.Kind() <= reflect.Float64 {
			v = v.Convert(want) // a literal
		}
		return operand{constant: cellOf(v)}, storedAlike(v.Type(), want)
	case n.is("basicLit") || n.ident == "nil" || n.ident == "_":
		return o, false
	case n.sym != nil && n.sym.global:
		o = operand{level: globalLevel, index: n.sym.index}
	case n.sym != nil:
		o = operand{level: n.level, index: n.sym.index}
	default:
		o = operand{level: n.level, index: n.findex}
	}
	return o, o.index >= 0 && storedAlike(n.layout(), want)
}

func storedAlike(a, b reflect.Type) bool { return a.Kind() == b.Kind() && a.Size() == b.Size() }
