package forge

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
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
	r := newRecord(reflect.TypeFor[Interface](), name, 0, 0)
	r.flags = r.flags&^isPlainMemory | isNamed
	r.equal = recordOf(like).equal
	return r.reflected()
}

var (
	layoutsNamed int
	mapLayouts   = map[reflect.Type]reflect.Type{}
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
		t.nameLayout().setFields(t.fieldLayout)
	case t.Name != "" && t.contains(t, map[*Type]bool{}):
		t.nameLayout().adopt(t.literalLayout())
	default:
		t.layout = t.literalLayout()
	}
	return t.layout
}

// nameLayout gives t a layout of its own, to which its parts can refer.
func (t *Type) nameLayout() *record {
	layoutsNamed++
	r := newRecord(t.shapeOf(), fmt.Sprint("L", layoutsNamed), len(t.In)+len(t.Out), 0)
	r.flags |= isNamed
	t.layout = r.reflected()
	return r
}

func (t *Type) fieldLayout(i int) (*byte, reflect.Type) {
	name := Field{Name: FieldName(i)}.encodedName()
	if t.Fields[i].Type == nil {
		return name, t.Native.Field(i).Type
	}
	return name, t.Fields[i].Type.layoutOf()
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
	// A key may hold an interface, which must be hashed by its contents.
	if mapLayouts[layout] == nil {
		r := newRecord(layout, layout.String(), 0, 0)
		hashed := as[mapRecord](recordOf(reflect.MapOf(t.Key.shapeOf(), t.Elem.shapeOf())))
		as[mapRecord](r).hasher, as[mapRecord](r).mapFlags = hashed.hasher, hashed.mapFlags
		mapLayouts[layout] = r.reflected()
	}
	return mapLayouts[layout]
}

// Retype views the func value at fn as having another signature. The two must
// lay out their parameters and results alike.
func Retype(fn unsafe.Pointer, signature reflect.Type) reflect.Value {
	return reflect.ValueOf(*(*any)(unsafe.Pointer(&words{unsafe.Pointer(recordOf(signature)), fn})))
}

// FuncPointer returns the word that a func value is.
func FuncPointer(fn any) unsafe.Pointer { return (*words)(unsafe.Pointer(&fn)).second }

// At views the memory at p as a value of type t, without copying it.
func At(t reflect.Type, p unsafe.Pointer) reflect.Value {
	r := recordOf(t)
	if r.flags&isDirect != 0 {
		p = *(*unsafe.Pointer)(p)
	}
	return reflect.ValueOf(*(*any)(unsafe.Pointer(&words{unsafe.Pointer(r), p})))
}

// Store copies v to the memory at dst.
func Store(dst unsafe.Pointer, v reflect.Value) {
	boxed := v.Interface()
	w := (*words)(unsafe.Pointer(&boxed))
	unpack((*record)(w.first), w.second, dst)
}
