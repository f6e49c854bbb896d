package forge

import (
	"reflect"
	"slices"
	"unsafe"
)

// A describer makes descriptions of compiled types, as package lower does of a
// cell's. The compiled type is then the oracle for the forged one.
type describer map[reflect.Type]*Type

func (d describer) describe(t reflect.Type) *Type {
	if d[t] != nil {
		return d[t]
	}
	made := &Type{Kind: t.Kind(), PkgPath: t.PkgPath()}
	d[t] = made
	if t.Name() != "" {
		made.Name = t.String()
		if t.PkgPath() == "" {
			made.Native = t
			return made
		}
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		made.Elem = d.describe(t.Elem())
	case reflect.Array:
		made.Elem, made.Len = d.describe(t.Elem()), t.Len()
	case reflect.Chan:
		made.Elem, made.Dir = d.describe(t.Elem()), t.ChanDir()
	case reflect.Map:
		made.Key, made.Elem = d.describe(t.Key()), d.describe(t.Elem())
	case reflect.Func:
		made.In, made.Out, made.Variadic = d.all(slices.Collect(t.Ins())), d.all(slices.Collect(t.Outs())), t.IsVariadic()
	case reflect.Struct:
		for f := range t.Fields() {
			made.Fields = append(made.Fields, Field{f.Name, f.PkgPath, string(f.Tag), f.Anonymous, d.describe(f.Type)})
		}
	case reflect.Interface:
		for m := range t.Methods() {
			made.Requires = append(made.Requires, Method{Name: m.Name, PkgPath: m.PkgPath, Type: d.describe(m.Type)})
		}
	}
	return made
}

func (d describer) all(types []reflect.Type) (described []*Type) {
	for _, t := range types {
		described = append(described, d.describe(t))
	}
	return described
}

// tables returns the methods of the types described so far. The compiled code serves
// the forged types too, since they are laid out alike.
func (d describer) tables() map[*Type]MethodTable {
	methodsOf := func(t reflect.Type) (methods []Method) {
		for i := range t.NumMethod() {
			m := t.Method(i)
			methods = append(methods, Method{Name: m.Name, Type: d.describe(reflect.Zero(t).Method(i).Type()), Code: m.Func.UnsafePointer()})
		}
		return methods
	}
	tables := map[*Type]MethodTable{}
	for t, described := range d {
		if described.Native == nil && t.Kind() != reflect.Interface && t.Kind() != reflect.Pointer {
			tables[described] = MethodTable{methodsOf(t), methodsOf(reflect.PointerTo(t))}
		}
	}
	return tables
}

// view returns the addressable v as a value of another type with its layout.
func view(t reflect.Type, v reflect.Value) reflect.Value {
	return reflect.NewAt(t, v.Addr().UnsafePointer()).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// rebuild copies src deeply into memory that t and its parts allocate, so that the
// collector and the maps have only their records to go by.
func rebuild(t reflect.Type, src reflect.Value) reflect.Value {
	dst := reflect.New(t).Elem()
	src = view(src.Type(), src) // it may be an unexported field
	switch kind := src.Kind(); {
	case src.IsZero():
	case kind == reflect.Pointer:
		*(*unsafe.Pointer)(dst.Addr().UnsafePointer()) = rebuild(t.Elem(), src.Elem()).Addr().UnsafePointer()
	case kind == reflect.Slice:
		dst.Set(reflect.MakeSlice(t, src.Len(), src.Len()))
		fallthrough
	case kind == reflect.Array:
		for i := range src.Len() {
			dst.Index(i).Set(rebuild(t.Elem(), src.Index(i)))
		}
	case kind == reflect.Map:
		dst.Set(reflect.MakeMap(t))
		for key, elem := range src.Seq2() {
			dst.SetMapIndex(rebuild(t.Key(), addressable(key)), rebuild(t.Elem(), addressable(elem)))
		}
	case kind == reflect.Struct:
		for i := range t.NumField() {
			view(t.Field(i).Type, dst.Field(i)).Set(rebuild(t.Field(i).Type, src.Field(i)))
		}
	case kind == reflect.String:
		dst.SetString(string([]byte(src.String())))
	default:
		dst.Set(view(t, src))
	}
	return dst
}
