package lower

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// symbols holds the text of a unit, and the native values that it names. Every
// name is unique, so yaegi has no scopes to confuse.
type symbols struct {
	values        map[string]reflect.Value
	instrumented  map[string]func() reflect.Value // see probe.go
	names         map[any]string
	count         int
	globals, body strings.Builder
}

func newSymbols() symbols {
	return symbols{values: map[string]reflect.Value{"Site": reflect.ValueOf((*rt.Site)(nil))}, instrumented: map[string]func() reflect.Value{}, names: map[any]string{}}
}

func (s *symbols) text() string {
	return fmt.Sprintf("package main\n\nimport . %q\n\n%s%s", rt.ImportPath, &s.globals, &s.body)
}

// fresh returns a new name that begins like hint.
func (s *symbols) fresh(hint string) string {
	hint, _, _ = strings.Cut(hint, "[")
	s.count++
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, hint) + "_" + strconv.Itoa(s.count)
}

func (s *symbols) export(hint string, value reflect.Value) string {
	name := s.fresh(hint)
	s.values[name] = value
	return name
}

// once returns the name that was made for key, or makes it.
func (s *symbols) once(key any, makeName func() string) string {
	if s.names[key] == "" {
		s.names[key] = makeName()
	}
	return s.names[key]
}

// helper exports a Go func under the signature that lowered code will call it by.
func (s *symbols) helper(hint string, fn any, as reflect.Type) string {
	return s.export(hint, forge.Retype(forge.FuncPointer(fn), as))
}

// sharedHelper is helper for a func that its hint and signature determine.
func (s *symbols) sharedHelper(hint string, fn any, as reflect.Type) string {
	return s.once([2]any{hint, as}, func() string { return s.helper(hint, fn, as) })
}

func (s *symbols) plainHelper(hint string, fn any) string {
	return s.sharedHelper(hint, fn, reflect.TypeOf(fn))
}

func (s *symbols) typeName(layout reflect.Type) string {
	if layout.Kind() <= reflect.Complex128 || layout.Kind() == reflect.String {
		return layout.Kind().String()
	}
	return s.once(layout, func() string { return s.export("T", reflect.Zero(reflect.PointerTo(layout))) })
}

// zero names a layout's zero value. As a symbol, a nil pointer would mean a type.
func (s *symbols) zero(layout reflect.Type) string {
	return s.once([2]any{"zero", layout}, func() string {
		name := s.fresh("zero")
		fmt.Fprintf(&s.globals, "var %s %s\n", name, s.typeName(layout))
		return name
	})
}
