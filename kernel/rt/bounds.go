package rt

import (
	"reflect"
	"runtime"
	"unsafe"
)

// Bounds describes an index or slice expression, so that its runtime error can
// be worked out after yaegi has stumbled over it.
type Bounds struct {
	// Of is the slice or string. For an array it is a constant: the length.
	Of Operand
	// Indexes is one index; or low and high; or low, high and max.
	Indexes []Operand
}

// An Operand is a register of the frame, or a constant.
type Operand struct {
	Register int // from 1
	Constant int
	Omitted  bool // the high bound of s[low:]
}

// The runtime's codes for its messages.
const (
	badIndex = iota
	highPastLength
	highPastCapacity
	lowPastHigh
	maxPastLength
	maxPastCapacity
	highPastMax
	lowPastHighOfThree
	shortSlice
)

func (o Operand) value(registers []reflect.Value) (n int64, signed bool) {
	if o.Register == 0 {
		return int64(o.Constant), true
	}
	v := registers[o.Register-1]
	if v.CanUint() {
		return int64(v.Uint()), false
	}
	return v.Int(), true
}

func (b Bounds) check(registers []reflect.Value) runtime.Error {
	length, limit, ofSlice := b.Of.Constant, b.Of.Constant, uint8(0)
	if b.Of.Register != 0 {
		of := registers[b.Of.Register-1]
		length, limit = of.Len(), of.Len()
		if of.Kind() == reflect.Slice {
			limit, ofSlice = of.Cap(), 1
		}
	}
	var codes []uint8 // of each index, when it exceeds the next
	switch len(b.Indexes) {
	case 1:
		if i, signed := b.Indexes[0].value(registers); uint64(i) >= uint64(length) {
			return boundsError(badIndex, i, signed, length)
		}
		return nil
	case 2:
		codes = []uint8{lowPastHigh, highPastLength + ofSlice}
	default:
		codes = []uint8{lowPastHighOfThree, highPastMax, maxPastLength + ofSlice}
	}
	for k := len(codes) - 1; k >= 0; k-- {
		i, signed := b.Indexes[k].value(registers)
		if b.Indexes[k].Omitted {
			i = int64(length)
		}
		if uint64(i) > uint64(limit) {
			return boundsError(codes[k], i, signed, limit)
		}
		limit = int(i)
	}
	return nil
}

// boundsError makes a value of the runtime's own error type.
func boundsError(code uint8, x int64, signed bool, y int) runtime.Error {
	var none []int
	sample := provoke(func() { none[y] = 0 })
	fields := struct {
		x      int64
		y      int
		signed bool
		code   uint8
	}{x, y, signed, code}
	return reflect.NewAt(reflect.TypeOf(sample), unsafe.Pointer(&fields)).Elem().Interface().(runtime.Error)
}

// ArrayIn returns a helper that views a slice as a pointer to an array.
func ArrayIn(length int) func(slice []byte) unsafe.Pointer {
	return func(slice []byte) unsafe.Pointer {
		if len(slice) < length {
			panic(boundsError(shortSlice, int64(length), true, len(slice)))
		}
		return unsafe.Pointer(unsafe.SliceData(slice))
	}
}
