package forge

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// An Interface is an interface value as lowered code holds it: two opaque words.
type Interface struct {
	Tab  uintptr // a type or a method table, neither of which is ever freed; 0 if nil
	Data unsafe.Pointer
}

// The layouts of the two kinds of interface compare as those interfaces do.
var (
	emptyLayout  = sync.OnceValue(func() reflect.Type { return interfaceLayout("Any", reflect.TypeFor[any]()) })
	methodLayout = sync.OnceValue(func() reflect.Type { return interfaceLayout("Interface", reflect.TypeFor[error]()) })
)

func interfaceLayout(name string, like reflect.Type) reflect.Type {
	r := machine.NewRecord(reflect.TypeFor[Interface](), name, 0)
	r.Declare("")
	r.CompareLike(like)
	return r.Type()
}

var (
	layoutsNamed int
	mapLayouts   = map[[2]reflect.Type]reflect.Type{}
)

// Layout returns t as yaegi sees it. It never changes.
func (t *Type) Layout() reflect.Type {
	mu.Lock()
	defer mu.Unlock()
	return t.layoutOf()
}

func (t *Type) layoutOf() reflect.Type {
	switch {
	case t.layout != nil:
	case t.IsEmptyInterface():
		t.layout = emptyLayout()
	case t.Kind == reflect.Interface:
		t.layout = methodLayout()
	case t.Kind == reflect.Struct:
		t.nameLayout().SetFields(t.fieldLayout)
	case t.Name != "" && t.contains(t, map[*Type]bool{}):
		t.nameLayout().Adopt(t.literalLayout())
	default:
		t.layout = t.literalLayout()
	}
	return t.layout
}

// nameLayout gives t a layout of its own, to which its parts can refer.
func (t *Type) nameLayout() *machine.Record {
	layoutsNamed++
	r := machine.NewRecord(t.shapeOf(), fmt.Sprint("L", layoutsNamed), len(t.In)+len(t.Out))
	r.Declare("")
	t.layout = r.Type()
	return r
}

// fieldLayout describes the i'th field in memory, under its index in t.Fields.
func (t *Type) fieldLayout(i int) reflect.StructField {
	if t.Model == nil {
		return reflect.StructField{Name: FieldName(i), Type: t.Fields[i].Type.layoutOf()}
	}
	native := t.Model.Field(i)
	known := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == native.Name && f.Type != nil })
	if known < 0 {
		return reflect.StructField{Name: fmt.Sprint("Hidden", i), Type: native.Type}
	}
	return reflect.StructField{Name: FieldName(known), Type: t.Fields[known].Type.layoutOf()}
}

// contains reports whether t leads to target without passing through a struct.
func (t *Type) contains(target *Type, seen map[*Type]bool) bool {
	for _, parts := range [][]*Type{{t.Key, t.Elem}, t.In, t.Out} {
		for _, part := range parts {
			if part == nil || seen[part] {
				continue
			}
			seen[part] = true
			if part == target || part.contains(target, seen) {
				return true
			}
		}
	}
	return false
}

func (t *Type) literalLayout() reflect.Type {
	layout := t.literal((*Type).layoutOf, reflect.BothDir, false)
	if t.Kind != reflect.Map || t.Key.Kind != reflect.Interface && t.Key.Kind != reflect.Struct && t.Key.Kind != reflect.Array {
		return layout
	}
	// A key may hold an interface, which is hashed by its contents. And the compiler
	// hashes a struct otherwise than reflect does, which matters if it made this map type.
	real := t.literal((*Type).realDraft, reflect.BothDir, false)
	key := [2]reflect.Type{layout, real}
	if mapLayouts[key] == nil {
		r := machine.NewRecord(layout, layout.String(), 0)
		r.HashLike(real)
		mapLayouts[key] = r.Type()
	}
	return mapLayouts[key]
}

// Retype views the func value at fn as having another signature. The two must
// lay out their parameters and results alike.
func Retype(fn unsafe.Pointer, signature reflect.Type) reflect.Value {
	return reflect.ValueOf(machine.RecordOf(signature).Pack(fn))
}

// FuncPointer returns the word that a func value is.
func FuncPointer(fn any) unsafe.Pointer {
	_, word := machine.Unpack(fn)
	return word
}

// At views the memory at p as a value of type t, without copying it.
func At(t reflect.Type, p unsafe.Pointer) reflect.Value {
	r := machine.RecordOf(t)
	if r.IsDirect() {
		p = *(*unsafe.Pointer)(p)
	}
	return reflect.ValueOf(r.Pack(p))
}

// Store copies v to the memory at dst.
func Store(dst unsafe.Pointer, v reflect.Value) {
	r, data := machine.Unpack(v.Interface())
	unpack(r, data, dst)
}
