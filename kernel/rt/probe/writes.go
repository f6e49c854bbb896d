package probe

// What the library writes through its arguments. As in uses.go, only what is certain is listed.

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/sim"
)

func (f function) writesArguments(inner call) call {
	written := f.written()
	if written == nil {
		return nil
	}
	return func(g *sim.G, args []reflect.Value) []reflect.Value {
		site := here(0)
		g.WillWrite(site)
		results := inner(g, args)
		for _, v := range written(args, results) {
			if v.Kind() == reflect.Slice {
				g.Wrote(v.UnsafePointer(), uintptr(v.Len()), site)
			} else {
				g.Wrote(v.UnsafePointer(), v.Type().Elem().Size(), site)
			}
		}
		return results
	}
}

// written returns what finds the bytes that a call has written, or pointers to the values.
func (f function) written() func(args, results []reflect.Value) []reflect.Value {
	t := f.signature
	buffer := slices.Index(slices.Collect(t.Ins()), bytesType)
	returns := func(first reflect.Type) bool { return t.NumOut() > 0 && t.Out(0) == first }
	switch {
	case buffer == 1 && returns(reflect.TypeFor[int]()) && slices.Contains([]string{"Read", "ReadAt", "ReadFull", "ReadAtLeast"}, f.name):
		return func(args, results []reflect.Value) []reflect.Value {
			return []reflect.Value{args[1].Slice(0, min(max(int(results[0].Int()), 0), args[1].Len()))}
		}
	case buffer == 1 && f.path == "encoding/binary" && f.startsWith("PutUint"):
		bits, _ := strconv.Atoi(strings.TrimPrefix(f.name, "PutUint"))
		return func(args, _ []reflect.Value) []reflect.Value { return []reflect.Value{args[1].Slice(0, bits/8)} }
	case buffer >= 0 && returns(bytesType) && f.startsWith("Append"):
		return func(args, results []reflect.Value) []reflect.Value {
			if was, is := args[buffer], results[0]; was.UnsafePointer() == is.UnsafePointer() && is.Len() > was.Len() {
				return []reflect.Value{is.Slice(was.Len(), is.Len())}
			}
			return nil
		}
	case f.path == "fmt" && f.startsWith("Scan", "Sscan", "Fscan"):
		return func(args, results []reflect.Value) (pointers []reflect.Value) {
			for _, operand := range args[len(args)-1].Slice(0, int(results[0].Int())).Seq2() {
				if p := operand.Elem(); p.Kind() == reflect.Pointer && p.NumMethod() == 0 {
					pointers = append(pointers, p)
				}
			}
			return pointers
		}
	}
	return nil
}

// writeDecoded writes what package json does of a target that does not decode itself.
func writeDecoded(g *sim.G, data []byte, target reflect.Value) {
	if target.Kind() != reflect.Pointer || target.IsNil() || strings.TrimSpace(string(data)) == "null" ||
		target.Type().Implements(reflect.TypeFor[json.Unmarshaler]()) || target.Type().Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(data, &members) // what is not an object has none
	switch v := target.Elem(); {
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				name = field.Name
			}
			for _, key := range slices.Sorted(maps.Keys(members)) {
				if field.IsExported() && !field.Anonymous && name != "-" && strings.EqualFold(key, name) {
					writeDecoded(g, members[key], value.Addr())
				}
			}
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		writeDecoded(g, data, v)
	case v.Kind() == reflect.Map && !v.IsNil():
		if len(members) > 0 {
			g.Access(v.UnsafePointer(), 1, true, here(0))
		}
	case json.Valid(data) && (v.Kind() != reflect.Interface || v.IsNil()):
		g.Access(target.UnsafePointer(), v.Type().Size(), true, here(0))
	}
}
