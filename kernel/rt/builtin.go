package rt

import (
	"math/bits"
	"reflect"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// A Header is a slice of any type.
type Header struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// MakeSlice returns a helper for make([]T, length, capacity).
func MakeSlice(layout reflect.Type) func(length, capacity int) Header {
	const maxBytes = 1 << 48 // the runtime's
	most := maxBytes / max(1, int(layout.Elem().Size()))
	if layout.Elem().Size() == 0 {
		most = int(^uint(0) >> 1)
	}
	return func(length, capacity int) Header {
		if length < 0 || length > most {
			panic(runtimeError("runtime error: makeslice: len out of range"))
		} else if capacity < length || capacity > most {
			panic(runtimeError("runtime error: makeslice: cap out of range"))
		}
		return Header{reflect.MakeSlice(layout, length, capacity).UnsafePointer(), length, capacity}
	}
}

// MakeMap returns a helper for make(map[K]V, size).
func MakeMap(layout reflect.Type) func(size int) unsafe.Pointer {
	return func(size int) unsafe.Pointer { return reflect.MakeMapWithSize(layout, size).UnsafePointer() }
}

// SliceOf returns a helper that views an array, by its address, as a slice.
func SliceOf(length int) func(array unsafe.Pointer) Header {
	return func(array unsafe.Pointer) Header {
		if array == nil {
			NilDereference()
		}
		return Header{array, length, length}
	}
}

// Offset returns a helper that finds a struct's field by the struct's address.
func Offset(offset uintptr) func(unsafe.Pointer) unsafe.Pointer {
	return func(p unsafe.Pointer) unsafe.Pointer {
		if p == nil {
			NilDereference()
		}
		return unsafe.Add(p, offset)
	}
}

// Element returns a helper that finds an array's element by the array's address.
func Element(array reflect.Type, signed bool) func(unsafe.Pointer, int) unsafe.Pointer {
	length, size := array.Len(), int(array.Elem().Size())
	return func(p unsafe.Pointer, i int) unsafe.Pointer {
		if p == nil {
			NilDereference()
		} else if uint(i) >= uint(length) {
			panic(boundsError(badIndex, int64(i), signed, length))
		}
		return unsafe.Add(p, i*size)
	}
}

// Move returns a helper that copies a value between two views of its layout.
func Move(layout reflect.Type) func(dst, src unsafe.Pointer) {
	return func(dst, src unsafe.Pointer) { forge.Store(dst, forge.At(layout, src)) }
}

// Word is the identity of anything that is one pointer, to be seen under two types.
func Word(p unsafe.Pointer) unsafe.Pointer { return p }

// UnsafeSlice is unsafe.Slice, for elements of that size.
func UnsafeSlice(data unsafe.Pointer, length int, size uintptr) Header {
	over, bytes := bits.Mul64(uint64(length), uint64(size))
	switch {
	case length < 0 || data == nil:
		_ = unsafe.Slice((*byte)(data), length) // panics, unless both are zero
	case over != 0 || bytes > uint64(-uintptr(data)):
		Raise("runtime error: unsafe.Slice: len out of range")()
	}
	return Header{data, length, length}
}

// NextRune is one step of a range over a string, which moves *position on.
func NextRune(s string, position *int) (ok bool, index int, r rune) {
	if index = *position; index >= len(s) {
		return false, 0, 0
	}
	r, size := utf8.DecodeRuneInString(s[index:])
	*position += size
	return true, index, r
}

// A MapRange is a range over a map.
type MapRange struct{ iter reflect.MapIter }

// RangeMap returns a helper that begins a range over a map.
func RangeMap(layout reflect.Type) func(m unsafe.Pointer) *MapRange {
	return func(m unsafe.Pointer) *MapRange {
		r := new(MapRange)
		r.iter.Reset(forge.Retype(m, layout))
		return r
	}
}

// Next stores the next entry, if there is one.
func (r *MapRange) Next(key, value unsafe.Pointer) bool {
	if !r.iter.Next() {
		return false
	}
	forge.Store(key, r.iter.Key())
	forge.Store(value, r.iter.Value())
	return true
}

// Bind returns a call of fn with the arguments as they are now, for go and defer.
func Bind(fn reflect.Value, args []reflect.Value) func() {
	return func() {
		if fn.IsNil() {
			NilDereference()
		}
		fn.Call(args)
	}
}

// Print is the builtins print and println.
func Print(args []reflect.Value, line bool) {
	var text []byte
	for i, v := range args {
		if line && i > 0 {
			text = append(text, ' ')
		}
		text = append(text, printed(v)...)
	}
	if line {
		text = append(text, '\n')
	}
	_, _ = Stderr().Write(text)
}

func printed(v reflect.Value) string {
	hex := func(p uintptr) string { return "0x" + strconv.FormatUint(uint64(p), 16) }
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	}
	switch v.Kind() {
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.String:
		return v.String()
	case reflect.Slice:
		return "[" + strconv.Itoa(v.Len()) + "/" + strconv.Itoa(v.Cap()) + "]" + hex(v.Pointer())
	case reflect.Struct: // an interface
		return "(" + hex(uintptr(v.Field(0).Uint())) + "," + hex(v.Field(1).Pointer()) + ")"
	}
	return hex(v.Pointer())
}

// Extreme is the builtin min, or max, of two floats: NaN and the sign of zero matter.
func Extreme[F float32 | float64](least bool) func(a, b F) F {
	if least {
		return func(a, b F) F { return min(a, b) }
	}
	return func(a, b F) F { return max(a, b) }
}
