package packages

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/packages/internal/tables"
)

// Value returns a compiled function, or a pointer to a variable. Constants are
// in the type data.
func Value(path, name string) (reflect.Value, bool) {
	if table := tableOf(path); table != nil {
		return find(table.Values, name)
	}
	return reflect.Value{}, false
}

// Type returns a compiled named type. It may be unexported or internal, if an
// exported name leads to it. An instance of a generic type goes by the name that
// reflect gives it, as in Type("iter", "Seq[string]").
func Type(path, name string) (reflect.Type, bool) {
	if table := tableOf(path); table != nil {
		if pointer, ok := find(table.Types, name); ok {
			return pointer.Type().Elem(), true
		}
		path = table.Path
	}
	return hidden.search(typeName{path, name})
}

func find(symbols []tables.Symbol, name string) (reflect.Value, bool) {
	i, ok := slices.BinarySearchFunc(symbols, name, func(s tables.Symbol, name string) int { return strings.Compare(s.Name, name) })
	if !ok {
		return reflect.Value{}, false
	}
	return reflect.ValueOf(symbols[i].Value), true
}

type typeName struct{ path, name string }

// A typeIndex finds the types that no table can name, by walking from those
// that one does.
type typeIndex struct {
	mu     sync.Mutex
	walked map[string]bool
	seen   map[reflect.Type]bool
	named  map[typeName]reflect.Type
}

var hidden = typeIndex{walked: map[string]bool{}, seen: map[reflect.Type]bool{}, named: map[typeName]reflect.Type{}}

func (x *typeIndex) search(want typeName) (reflect.Type, bool) {
	// The checker can only have met the type through a package that is loaded.
	// The iterators over text are always included, so that iter.Seq[string] is
	// the same type before and after a cell imports strings.
	mu.Lock()
	roots := slices.AppendSeq([]string{want.path, "strings", "bytes"}, maps.Keys(compiled))
	mu.Unlock()

	x.mu.Lock()
	defer x.mu.Unlock()
	for _, path := range roots {
		if x.named[want] != nil {
			break
		}
		if table := tables.All()[path]; table != nil && !x.walked[path] {
			x.walked[path] = true
			for _, symbol := range slices.Concat(table.Types, table.Values) {
				x.walk(reflect.TypeOf(symbol.Value))
			}
		}
	}
	t, ok := x.named[want]
	return t, ok
}

func (x *typeIndex) walk(t reflect.Type) {
	if x.seen[t] {
		return
	}
	x.seen[t] = true
	if t.PkgPath() != "" {
		x.named[typeName{t.PkgPath(), t.Name()}] = t
		x.walkMethods(t)
	}
	switch t.Kind() {
	case reflect.Map:
		x.walk(t.Key())
		x.walk(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		x.walk(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			x.walk(field.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			x.walk(in)
		}
		for out := range t.Outs() {
			x.walk(out)
		}
	case reflect.Interface:
		x.walkMethods(t)
	}
}

func (x *typeIndex) walkMethods(t reflect.Type) {
	if t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	for method := range t.Methods() {
		if method.Type != nil { // the linker drops those that nothing can call
			x.walk(method.Type)
		}
	}
}
