package durable

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
	"time"
)

var storableTypes sync.Map // reflect.Type

// checkType finds what no value of a type could survive, so that a step is
// refused before it has any effect.
func checkType(t reflect.Type) error {
	if _, known := storableTypes.Load(t); known {
		return nil
	}
	if where, why := typeFlaw(t, map[reflect.Type]bool{}); why != "" {
		return fmt.Errorf("result%s %s", where, why)
	}
	storableTypes.Store(t, nil)
	return nil
}

func typeFlaw(t reflect.Type, seen map[reflect.Type]bool) (where, why string) {
	if seen[t] || encodesItself(t) {
		return "", ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Chan:
		return "", "is a channel, which means nothing after a restart"
	case reflect.Func:
		return "", "is a function, which means nothing after a restart"
	case reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return "", fmt.Sprintf("is a %s, which JSON cannot hold", t)
	case reflect.Pointer:
		return typeFlaw(t.Elem(), seen)
	case reflect.Slice, reflect.Array:
		where, why = typeFlaw(t.Elem(), seen)
		return "[i]" + where, why
	case reflect.Map:
		if key := reflect.Zero(t.Key()); key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() && !encodesItself(t.Key()) {
			return "", fmt.Sprintf("has keys of type %s; use strings or integers", t.Key())
		}
		where, why = typeFlaw(t.Elem(), seen)
		return "[key]" + where, why
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name == "_" {
				continue
			}
			if hidden(field) {
				return "." + field.Name, "is unexported and would be lost; begin its name with a capital letter"
			}
			if where, why = typeFlaw(field.Type, seen); why != "" {
				return "." + field.Name + where, why
			}
		}
	}
	return "", ""
}

// hidden reports whether JSON skips the field. It does look inside an embedded struct.
func hidden(field reflect.StructField) bool {
	return !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct)
}

func encodesItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) && p.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// difference says where back, which came through JSON, departs from value. A
// type that encodes itself is trusted with its unexported fields.
func difference(value, back reflect.Value) (where, why string) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		switch {
		case value.IsNil() && back.IsNil():
			return "", ""
		case value.IsNil() || back.IsNil():
			return "", "would not come back"
		case value.Elem().Type() != back.Elem().Type():
			return "", fmt.Sprintf("holds a %s in an interface and would come back as a %s; give it a concrete type",
				value.Elem().Type(), back.Elem().Type())
		}
		return difference(value.Elem(), back.Elem())
	case reflect.Struct:
		return fieldDifference(value, back, encodesItself(value.Type()))
	case reflect.Slice, reflect.Array, reflect.Map:
		return elementDifference(value, back)
	}
	if !value.Comparable() || !value.Equal(back) {
		return "", fmt.Sprintf("is %s and would come back as %s", abridge(fmt.Sprintf("%#v", value)), abridge(fmt.Sprintf("%#v", back)))
	}
	return "", ""
}

func fieldDifference(value, back reflect.Value, trusted bool) (where, why string) {
	if value.Type() == reflect.TypeFor[time.Time]() && value.CanInterface() {
		if !value.Interface().(time.Time).Equal(back.Interface().(time.Time)) {
			return "", "would come back as another time"
		}
		return "", ""
	}
	for i := range value.NumField() {
		field := value.Type().Field(i)
		if field.Name == "_" || trusted && hidden(field) {
			continue
		}
		if where, why = difference(value.Field(i), back.Field(i)); why != "" {
			return "." + field.Name + where, why
		}
	}
	return "", ""
}

func elementDifference(value, back reflect.Value) (where, why string) {
	if value.Len() != back.Len() {
		return "", fmt.Sprintf("has %d elements and would come back with %d", value.Len(), back.Len())
	}
	if value.Kind() != reflect.Map {
		for i := range value.Len() {
			if where, why = difference(value.Index(i), back.Index(i)); why != "" {
				return fmt.Sprintf("[%d]%s", i, where), why
			}
		}
		return "", ""
	}
	for key, element := range value.Seq2() {
		other := back.MapIndex(key)
		if !other.IsValid() {
			return fmt.Sprintf("[%#v]", key), "would come back under another key"
		}
		if where, why = difference(element, other); why != "" {
			return fmt.Sprintf("[%#v]%s", key, where), why
		}
	}
	return "", ""
}
