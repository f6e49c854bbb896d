package stored

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
)

var storableTypes sync.Map // reflect.Type

// CheckType finds what no value of a type could survive, so that a step is
// refused before it has any effect.
func CheckType(t reflect.Type) error {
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
		return "", phrase.Sprintf("is a channel, which means nothing after a restart")
	case reflect.Func:
		return "", phrase.Sprintf("is a function, which means nothing after a restart")
	case reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return "", phrase.Sprintf("is a %s, which JSON cannot hold", t)
	case reflect.Pointer:
		return typeFlaw(t.Elem(), seen)
	case reflect.Slice, reflect.Array:
		where, why = typeFlaw(t.Elem(), seen)
		return "[i]" + where, why
	case reflect.Map:
		if key := reflect.Zero(t.Key()); key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() && !encodesItself(t.Key()) {
			return "", phrase.Sprintf("has keys of type %s; use strings or integers", t.Key())
		}
		where, why = typeFlaw(t.Elem(), seen)
		return "[key]" + where, why
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name == "_" {
				continue
			}
			if hidden(field) {
				return "." + field.Name, phrase.Sprintf("is unexported and would be lost; begin its name with a capital letter")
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
