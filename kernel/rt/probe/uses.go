package probe

// What the library does with memory that a cell can share. Only what is certain is
// listed, since a race that is not there is as bad as one that is missed.

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"hash"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
)

// unshared lists the types that two goroutines must not use at once, as does any hash.
var unshared = strings.Fields(`bytes.Buffer bytes.Reader strings.Builder strings.Reader bufio.Reader bufio.Writer bufio.Scanner
	container/list.List math/rand.Rand math/rand.rngSource math/rand/v2.Rand math/rand/v2.PCG math/rand/v2.ChaCha8
	math/big.Int math/big.Float math/big.Rat encoding/json.Encoder encoding/json.Decoder encoding/xml.Encoder encoding/xml.Decoder
	encoding/csv.Reader encoding/csv.Writer compress/gzip.Reader compress/gzip.Writer compress/flate.Writer compress/zlib.Writer
	archive/zip.Writer archive/tar.Writer text/tabwriter.Writer net/http/httptest.ResponseRecorder
	net/http.Header net/url.Values net/textproto.MIMEHeader`)

var (
	// These methods of theirs only read, and those use nothing that changes.
	readOnly  = strings.Fields(`String Len Cap Bytes Text Err Buffered Available AvailableBuffer Front Back Sum Sum32 Sum64 Error InputOffset MarshalBinary AppendBinary Clone`)
	unchanged = strings.Fields(`Size BlockSize ReadAt`)
)

// stateOf finds a byte of a value of an unshared type that no field of the cell's can name.
func stateOf(v reflect.Value) (state unsafe.Pointer, name string) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Kind() == reflect.Map && isUnshared(v.Type()):
		return v.UnsafePointer(), v.Type().String()
	case v.Kind() != reflect.Pointer || v.IsNil() || !isUnshared(v.Type()):
		return nil, ""
	}
	t := v.Type().Elem()
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if !field.IsExported() {
				return unsafe.Add(v.UnsafePointer(), field.Offset), t.String()
			}
		}
	}
	return v.UnsafePointer(), t.String()
}

func isUnshared(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		if path := t.Elem().PkgPath(); strings.HasPrefix(path, "crypto/") || strings.HasPrefix(path, "hash/") {
			return t.Implements(reflect.TypeFor[hash.Hash]())
		}
		t = t.Elem()
	}
	return slices.Contains(unshared, t.PkgPath()+"."+t.Name())
}

func use(g *sim.G, v reflect.Value, writes bool) {
	if state, name := stateOf(v); state != nil {
		g.Access(state, 1, writes, &Site{At: host.Goroutines.Line(), Verb: sim.Calls, What: name})
	}
}

func (f function) writesReceiver() bool {
	switch receiver := f.signature.In(0); {
	case receiver.Kind() == reflect.Map:
		return f.startsWith("Set", "Add", "Del")
	case f.path == "math/big":
		return f.signature.NumOut() > 0 && f.signature.Out(0) == receiver && !f.startsWith("Num", "Denom") || f.startsWith("Unmarshal", "Scan", "GobDecode")
	}
	return !slices.Contains(readOnly, f.name) && (f.name != "Peek" || f.path == "bufio")
}

func (f function) unshared(inner call) call {
	hasReceiver := f.receiver != "" && isUnshared(f.signature.In(0)) && !slices.Contains(unchanged, f.name)
	usesStreams := slices.Contains([]string{"fmt", "io", "encoding/binary", "text/template", "html/template", "bytes", "strings"}, f.path) &&
		f.startsWith("Fprint", "Fscan", "Write", "Read", "Copy", "Execute")
	if !hasReceiver && !usesStreams {
		return nil
	}
	return before(inner, func(g *sim.G, args []reflect.Value) {
		if hasReceiver {
			use(g, args[0], f.writesReceiver())
		}
		for _, arg := range args {
			if t := arg.Type(); usesStreams && t.Kind() == reflect.Interface && t.NumMethod() > 0 {
				use(g, arg, true)
			} else if f.path == "math/big" {
				use(g, arg, false)
			}
		}
	})
}

func useElements(g *sim.G, slice reflect.Value, writes bool) {
	g.Access(slice.UnsafePointer(), uintptr(slice.Len())*slice.Type().Elem().Size(), writes, here(0))
}

var bytesType = reflect.TypeFor[[]byte]()

func (f function) readsAllBytes() bool {
	isHash := strings.HasPrefix(f.path, "crypto/") || strings.HasPrefix(f.path, "hash/")
	return isHash && f.receiver == "" && f.startsWith("Sum", "Checksum") || f.name == "EncodeToString"
}

func (f function) readsArguments(inner call) call {
	last := f.signature.NumIn() - 1
	takesBytes := last >= 1 && f.receiver != "" && f.signature.In(1) == bytesType
	switch {
	case last >= 0 && f.signature.In(last) == bytesType && f.readsAllBytes():
		return before(inner, func(g *sim.G, args []reflect.Value) { useElements(g, args[last], false) })
	case f.path == "bytes" && f.name == "Equal":
		return before(inner, func(g *sim.G, args []reflect.Value) {
			if args[0].Len() == args[1].Len() {
				useElements(g, args[0], false)
				useElements(g, args[1], false)
			}
		})
	case f.path == "encoding/json" && f.name == "Unmarshal":
		return before(inner, func(g *sim.G, args []reflect.Value) {
			useElements(g, args[0], false)
			writeDecoded(g, args[0].Bytes(), args[1].Elem())
		})
	case takesBytes && f.name == "Write":
		return before(inner, func(g *sim.G, args []reflect.Value) { useElements(g, args[1], false) })
	case f.path == "strings" && f.name == "Join":
		return before(inner, func(g *sim.G, args []reflect.Value) { useElements(g, args[0], false) })
	case f.path == "encoding/json" && f.startsWith("Marshal", "Encode") && (f.receiver == "" || f.receiver == "Encoder"):
		operand := slices.Index(slices.Collect(f.signature.Ins()), reflect.TypeFor[any]())
		return before(inner, func(g *sim.G, args []reflect.Value) { readEncoded(g, args[operand].Elem(), 0) })
	case f.path == "reflect" && f.name == "DeepEqual":
		return before(inner, func(g *sim.G, args []reflect.Value) {
			if a, b := args[0].Elem(), args[1].Elem(); a.IsValid() && b.IsValid() && a.Type() == b.Type() && (a.Kind() != reflect.Pointer || !a.Equal(b)) {
				readTarget(g, a)
				readTarget(g, b)
			}
		})
	case (f.path == "fmt" || f.path == "log") && f.signature.IsVariadic() && f.startsWith("Print", "Sprint", "Fprint", "Errorf"):
		return before(inner, func(g *sim.G, args []reflect.Value) {
			// With these verbs nothing is read but the value itself.
			if strings.HasSuffix(f.name, "f") && (strings.Contains(args[last-1].String(), "%p") || strings.Contains(args[last-1].String(), "%T")) {
				return
			}
			for _, operand := range args[last].Seq2() {
				readPrinted(g, operand.Elem(), 0)
			}
		})
	}
	return nil
}

const deepest = 2

// readPrinted reads what package fmt does of a value that has no method to print itself by.
func readPrinted(g *sim.G, v reflect.Value, depth int) {
	if !v.IsValid() || depth > deepest {
		return
	}
	if t := v.Type(); t.Implements(reflect.TypeFor[fmt.Stringer]()) || t.Implements(reflect.TypeFor[error]()) ||
		t.Implements(reflect.TypeFor[fmt.Formatter]()) || t.Implements(reflect.TypeFor[fmt.GoStringer]()) {
		if depth == 0 {
			use(g, v, false)
		}
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			readPrinted(g, field, depth+1)
		}
	case reflect.Pointer:
		if kind := v.Elem().Kind(); depth == 0 && (kind == reflect.Struct || kind == reflect.Array || kind == reflect.Slice || kind == reflect.Map) {
			readTarget(g, v)
			readPrinted(g, v.Elem(), depth+1)
		}
	default:
		readTarget(g, v)
	}
}

// readTarget reads what a slice, a map or a pointer refers to.
func readTarget(g *sim.G, v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		useElements(g, v, false)
	case reflect.Map:
		g.Access(v.UnsafePointer(), 1, false, here(0))
	case reflect.Pointer:
		g.Access(v.UnsafePointer(), v.Type().Elem().Size(), false, here(0))
	default:
	}
}

// readEncoded reads what package json does of a value that does not encode itself.
func readEncoded(g *sim.G, v reflect.Value, depth int) {
	if !v.IsValid() || depth > 2*deepest {
		return
	}
	for _, t := range []reflect.Type{v.Type(), reflect.PointerTo(v.Type())} {
		if t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
			return
		}
	}
	if v.Kind() == reflect.Struct {
		for field, value := range v.Fields() {
			if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
				readEncoded(g, value, depth+1)
			}
		}
		return
	}
	if v.CanAddr() {
		readTarget(g, v.Addr())
	}
	if v.Kind() == reflect.Pointer {
		readEncoded(g, v.Elem(), depth+1)
	} else if v.Kind() == reflect.Map || v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Struct {
		readTarget(g, v)
	}
}

// A sort writes only if the slice is out of order.
func (f function) sorts(inner call) call {
	inPlace := f.path == "sort" && slices.Contains([]string{"Ints", "Strings", "Float64s", "Slice", "SliceStable"}, f.name) ||
		strings.HasSuffix(f.path, "shim/native") && f.startsWith("Sort", "Reverse")
	if !inPlace {
		return nil
	}
	return func(g *sim.G, args []reflect.Value) []reflect.Value {
		slice := reflect.ValueOf(args[0].Interface())
		if slice.Kind() != reflect.Slice {
			return inner(g, args)
		}
		useElements(g, slice, false)
		memory := unsafe.Slice((*byte)(slice.UnsafePointer()), uintptr(slice.Len())*slice.Type().Elem().Size())
		was, results := bytes.Clone(memory), inner(g, args)
		if !bytes.Equal(was, memory) {
			g.Wrote(slice.UnsafePointer(), uintptr(len(memory)), here(0))
		}
		return results
	}
}

func (f function) reflects(inner call) call {
	switch {
	case f.path != "reflect":
	case f.name == "Copy":
		return before(inner, func(g *sim.G, args []reflect.Value) {
			if to, from := args[0].Interface().(reflect.Value), args[1].Interface().(reflect.Value); to.Kind() == reflect.Slice && from.Kind() == reflect.Slice {
				n := min(to.Len(), from.Len())
				useElements(g, from.Slice(0, n), false)
				useElements(g, to.Slice(0, n), true)
			}
		})
	case f.receiver == "Value" && slices.Contains(strings.Fields("Set SetInt SetUint SetFloat SetString SetBool SetZero Interface Int Uint Float Bool"), f.name):
		return before(inner, func(g *sim.G, args []reflect.Value) {
			if v := args[0].Interface().(reflect.Value); v.CanAddr() {
				g.Access(v.Addr().UnsafePointer(), v.Type().Size(), f.startsWith("Set"), here(0))
			}
		})
	}
	return nil
}
