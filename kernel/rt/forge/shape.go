package forge

import (
	"fmt"
	"reflect"
	"unsafe"
)

// standIns have the size, pointers, equality and hash of every type of their kind.
var standIns = [...]any{
	reflect.Bool: false, reflect.String: "", reflect.Uintptr: uintptr(0),
	reflect.Int: 0, reflect.Int8: int8(0), reflect.Int16: int16(0), reflect.Int32: int32(0), reflect.Int64: int64(0),
	reflect.Uint: uint(0), reflect.Uint8: uint8(0), reflect.Uint16: uint16(0), reflect.Uint32: uint32(0), reflect.Uint64: uint64(0),
	reflect.Float32: float32(0), reflect.Float64: 0.0, reflect.Complex64: complex64(0), reflect.Complex128: 0i,
	reflect.Pointer: (*byte)(nil), reflect.Slice: []byte(nil), reflect.Map: map[int]int(nil),
	reflect.Chan: (chan int)(nil), reflect.Func: (func())(nil), reflect.UnsafePointer: unsafe.Pointer(nil),
}

// shapeOf returns a type that is stored and compared like t, without following
// t's pointers. A recursive type starts as a copy of its shape, so that it can
// be the field or element of another before its own parts exist.
func (t *Type) shapeOf() reflect.Type {
	if t.shape == nil {
		t.shape = t.buildShape()
	}
	return t.shape
}

func (t *Type) buildShape() reflect.Type {
	switch {
	case t.IsEmptyInterface():
		return reflect.TypeFor[any]()
	case t.Kind == reflect.Interface:
		return reflect.TypeFor[error]()
	case t.Kind == reflect.Array:
		return reflect.ArrayOf(t.Len, t.Elem.shapeOf())
	case t.Kind != reflect.Struct:
		return reflect.TypeOf(standIns[t.Kind])
	case t.Model != nil:
		return t.Model
	}
	fields := make([]reflect.StructField, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = reflect.StructField{Name: FieldName(i), Type: field.Type.shapeOf()}
		if field.Name == "_" {
			fields[i].Name, fields[i].PkgPath = "_", "main" // left out of hashes
		}
	}
	return reflect.StructOf(fields)
}

// FieldName is the name of a struct's i'th field in its layout.
func FieldName(i int) string { return fmt.Sprint("F", i) }

// FieldOffset returns where a struct's i'th field is in its layout, which may have others before it.
func FieldOffset(layout reflect.Type, i int) uintptr {
	field, _ := layout.FieldByName(FieldName(i))
	return field.Offset
}

// literal builds t's outermost constructor around one view of its parts.
func (t *Type) literal(view func(*Type) reflect.Type, dir reflect.ChanDir, variadic bool) reflect.Type {
	switch t.Kind {
	case reflect.Pointer:
		return reflect.PointerTo(view(t.Elem))
	case reflect.Slice:
		return reflect.SliceOf(view(t.Elem))
	case reflect.Array:
		return reflect.ArrayOf(t.Len, view(t.Elem))
	case reflect.Chan:
		return reflect.ChanOf(dir, view(t.Elem))
	case reflect.Map:
		return reflect.MapOf(view(t.Key), view(t.Elem))
	case reflect.Func:
		return reflect.FuncOf(viewAll(t.In, view), viewAll(t.Out, view), variadic)
	}
	return t.shapeOf()
}

func viewAll(types []*Type, view func(*Type) reflect.Type) []reflect.Type {
	viewed := make([]reflect.Type, len(types))
	for i, t := range types {
		viewed[i] = view(t)
	}
	return viewed
}
