package stored

import (
	"fmt"
	"reflect"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A comparison finds where a value that came back departs from the one that was stored.
type comparison struct {
	// Unexported fields may point in a circle, which JSON never meets.
	seen map[[2]uintptr]bool
}

func (c *comparison) difference(value, back reflect.Value) (where, why string) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		switch {
		case value.IsNil() && back.IsNil():
			return "", ""
		case value.IsNil() || back.IsNil():
			return "", phrase.Sprintf("would not come back")
		case value.Elem().Type() != back.Elem().Type():
			return "", phrase.Sprintf("holds a %s in an interface and would come back as a %s; give it a concrete type",
				value.Elem().Type(), back.Elem().Type())
		case value.Kind() == reflect.Pointer && c.compared(value, back):
			return "", ""
		}
		return c.difference(value.Elem(), back.Elem())
	case reflect.Struct:
		return c.fieldDifference(addressable(value), addressable(back))
	case reflect.Slice, reflect.Array, reflect.Map:
		return c.elementDifference(value, back)
	case reflect.Func:
		if value.IsNil() != back.IsNil() {
			return "", phrase.Sprintf("would not come back")
		}
		return "", ""
	}
	if !value.Equal(back) {
		return "", changes(fmt.Sprintf("%#v", value), fmt.Sprintf("%#v", back))
	}
	return "", ""
}

func changes(from, to string) string {
	return phrase.Sprintf("is %s and would come back as %s", Abridge(from), Abridge(to))
}

func (c *comparison) compared(value, back reflect.Value) bool {
	if c.seen == nil {
		c.seen = map[[2]uintptr]bool{}
	}
	pair := [2]uintptr{value.Pointer(), back.Pointer()}
	before := c.seen[pair]
	c.seen[pair] = true
	return before || pair[0] == pair[1]
}

func (c *comparison) fieldDifference(value, back reflect.Value) (where, why string) {
	if isTime(value.Type()) {
		a, b := *asTime(value), *asTime(back)
		if !a.Equal(b) || zoneOf(a) != zoneOf(b) {
			return "", changes(a.Round(0).String(), b.String())
		}
		return "", ""
	}
	for i := range value.NumField() {
		if where, why = c.difference(field(value, i), field(back, i)); why == "" {
			continue
		}
		if f := value.Type().Field(i); f.Name != "_" && (!hidden(f) || !callsItselfEqual(value, back)) {
			return "." + f.Name + where, why
		}
	}
	return "", ""
}

// callsItselfEqual asks a type that has several representations of one value,
// as big.Rat has. A method that is promoted from an embedded field takes that
// field's type, and so does not speak for the others.
func callsItselfEqual(value, back reflect.Value) bool {
	for _, method := range []reflect.Value{value.Addr().MethodByName("Equal"), value.Addr().MethodByName("Cmp")} {
		if !method.IsValid() || method.Type().NumIn() != 1 || method.Type().NumOut() != 1 {
			continue
		}
		for _, other := range []reflect.Value{back, back.Addr()} {
			if method.Type().In(0) == other.Type() {
				answer := method.Call([]reflect.Value{other})[0].Interface()
				return answer == true || answer == 0
			}
		}
	}
	return false
}

func (c *comparison) elementDifference(value, back reflect.Value) (where, why string) {
	if value.Len() != back.Len() {
		return "", phrase.Sprintf("has %d elements and would come back with %d", value.Len(), back.Len())
	}
	if value.Kind() != reflect.Map {
		for i := range value.Len() {
			if where, why = c.difference(value.Index(i), back.Index(i)); why != "" {
				return fmt.Sprintf("[%d]%s", i, where), why
			}
		}
		return "", ""
	}
	for key, element := range value.Seq2() {
		other := back.MapIndex(key)
		if !other.IsValid() {
			return fmt.Sprintf("[%#v]", key), phrase.Sprintf("would come back under another key")
		}
		if where, why = c.difference(element, other); why != "" {
			return fmt.Sprintf("[%#v]%s", key, where), why
		}
	}
	return "", ""
}

// isTime is also true of a type that is defined as time.Time.
func isTime(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]())
}

func asTime(v reflect.Value) *time.Time { return (*time.Time)(v.Addr().UnsafePointer()) }
