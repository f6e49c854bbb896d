package forge

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unsafe"
)

type (
	flag    bool
	count   int
	small   uint8
	ratio   float64
	wave    complex64
	word    string
	raw     unsafe.Pointer
	link    *count
	words   []word
	triple  [3]word
	feed    <-chan word
	visitor func(word, ...count) (visitor, error)
	speaker interface {
		Speak() string
		secret()
	}
	nothing struct{}
	boxed   struct{ P *count } // held in an interface's data word
	point   struct {
		X, Y   int    `json:",omitempty"`
		Name   string `json:"name"`
		hidden word
		_      int
	}
	node struct {
		Next     *node
		Children []node
		ByName   map[word]*node
	}
	Base    struct{ ID count }
	derived struct {
		Base
		*point
		Err error
		Any any
	}
	pair[K comparable, V any] struct {
		Key   K
		Value V
	}
	tree map[string]tree
	nest []nest

	// A map keeps a key or an element of over 128 bytes outside its groups.
	largest                    [8]string
	large                      [9]string
	huge                       [3000]*count // its pointer mask is built on demand
	table[K comparable, V any] map[K]V
)

func (c count) String() string                { return "#" + strconv.Itoa(int(c)) }
func (w word) MarshalText() ([]byte, error)   { return []byte("<" + w + ">"), nil }
func (b boxed) String() string                { return fmt.Sprint("boxed ", int(*b.P)) }
func (b *Base) Error() string                 { return fmt.Sprint("base ", int(b.ID)) }
func (t tree) Size() int                      { return len(t) }
func (t triple) MarshalJSON() ([]byte, error) { return json.Marshal(string(t[0] + t[2])) }

// filled has enough entries to make a map grow several times.
func filled[K comparable, V any](key func(int) K, elem func(int) V) table[K, V] {
	m := table[K, V]{}
	for i := range 120 {
		m[key(i)] = elem(i)
	}
	return m
}

func samples() []any {
	number := func(i int) int { return i }
	smallKey := func(i int) small { return small(i) }
	largestText := func(i int) largest { return largest{7: strconv.Itoa(i)} }
	largeText := func(i int) large { return large{8: strconv.Itoa(i)} }
	var many huge
	for i := range many {
		many[i] = new(count(i))
	}
	return []any{
		flag(true), count(-3), small(200), ratio(0.5), wave(1 + 2i), word("word"), raw(nil), link(new(count(4))),
		words{"a", "b"}, triple{"a", "b", "c"}, feed(nil), visitor(nil), []speaker{nil}, nothing{}, boxed{new(count(5))},
		point{X: 1, Name: "n", hidden: "h"}, &point{Y: 2},
		node{Next: &node{}, Children: []node{{}}, ByName: map[word]*node{"a": {Children: []node{}}}},
		derived{Base{6}, &point{X: 7}, errors.New("e"), 8.5}, &Base{9},
		pair[word, []count]{"k", []count{1}}, tree{"a": {"b": nil}}, nest{{}, {{}}}, many,
		struct {
			A word `json:"a"`
			b count
		}{"a", 2},
		struct{ count }{3}, []interface{ Speak() word }{nil}, [0]word{}, map[count]word{1: "one"}, (func(word) count)(nil), (chan<- count)(nil),

		table[string, int](nil), table[string, int]{"a": 1, "b": 2},
		filled(strconv.Itoa, number), filled(number, strconv.Itoa), filled(smallKey, smallKey),
		filled(func(i int) ratio { return ratio(i) / 2 }, func(int) nothing { return nothing{} }),
		filled(largestText, largestText), filled(largeText, number), filled(number, largeText), filled(largeText, largeText),
		filled(func(i int) point { return point{X: i, Name: "n"} }, func(i int) *count { return new(count(i)) }),
		filled(func(i int) any { return strconv.Itoa(i) }, func(i int) any { return i }),
		filled(func(i int) pair[any, count] { return pair[any, count]{strconv.Itoa(i), 1} }, func(i int) words { return words{"w"} }),
	}
}

// forEachSample passes a compiled value, and a description of its type with its methods.
func forEachSample(t *testing.T, test func(t *testing.T, compiled reflect.Value, described *Type)) {
	for _, sample := range samples() {
		compiled, d := addressable(reflect.ValueOf(sample)), describer{}
		described := d.describe(compiled.Type())
		SetMethods(d.tables())
		name := strings.ReplaceAll(compiled.Type().String(), reflect.TypeFor[word]().PkgPath()+".", "")
		t.Run(name, func(t *testing.T) { test(t, compiled, described) })
	}
}

// facts lists what package reflect says of a type.
func facts(t reflect.Type) string {
	all := []any{t, t.Name(), t.PkgPath(), t.Kind(), t.Size(), t.Align(), t.FieldAlign(), t.Comparable(), reflect.PointerTo(t).Elem() == t}
	for _, of := range []reflect.Type{t, reflect.PointerTo(t)} {
		for m := range of.Methods() {
			all = append(all, m.Name, m.PkgPath, m.Type)
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			all = append(all, f)
		}
	case reflect.Map:
		all = append(all, t.Key(), t.Elem())
	case reflect.Array:
		all = append(all, t.Len(), t.Elem())
	case reflect.Chan:
		all = append(all, t.ChanDir(), t.Elem())
	case reflect.Pointer, reflect.Slice:
		all = append(all, t.Elem())
	case reflect.Func:
		all = append(all, t.NumIn(), t.NumOut(), t.IsVariadic(), t.In(t.NumIn()-1), t.Out(0))
	}
	return fmt.Sprintln(all...)
}

func TestReflectSeesTheCompiledType(t *testing.T) {
	forEachSample(t, func(t *testing.T, compiled reflect.Value, described *Type) {
		if described.Real() == compiled.Type() {
			t.Fatal("nothing was forged")
		}
		if got, want := facts(described.Real()), facts(compiled.Type()); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	})
}

var address = regexp.MustCompile(`0x[0-9a-f]{6,}`)

func printed(v reflect.Value) string {
	encoded, err := json.Marshal(v.Interface())
	text := fmt.Sprintf("%v %+[1]v %#[1]v %[1]T %s %v", v.Interface(), encoded, err != nil)
	return address.ReplaceAllString(text, "address")
}

func TestValuesPrintAsCompiledOnes(t *testing.T) {
	forEachSample(t, func(t *testing.T, compiled reflect.Value, described *Type) {
		if got, want := printed(rebuild(described.Real(), compiled)), printed(compiled); got != want {
			t.Errorf("got  %.500s\nwant %.500s", got, want)
		}
	})
}

func TestJSONDecodesAsIntoTheCompiledType(t *testing.T) {
	forEachSample(t, func(t *testing.T, compiled reflect.Value, described *Type) {
		encoded, _ := json.Marshal(compiled.Interface()) // what cannot be encoded must fail to decode alike
		got, want := reflect.New(described.Real()), reflect.New(compiled.Type())
		gotErr, wantErr := json.Unmarshal(encoded, got.Interface()), json.Unmarshal(encoded, want.Interface())
		if (gotErr == nil) != (wantErr == nil) || !reflect.DeepEqual(view(compiled.Type(), got.Elem()).Interface(), want.Elem().Interface()) {
			t.Errorf("got  %.500s, %v\nwant %.500s, %v", fmt.Sprint(got.Elem()), gotErr, fmt.Sprint(want.Elem()), wantErr)
		}
	})
}

var garbage [][]byte

// collect overwrites whatever the collector frees.
func collect() {
	runtime.GC()
	garbage = nil
	for size := 8; size <= 256; size += 8 {
		for range 300 {
			garbage = append(garbage, []byte(strings.Repeat("\xff", size)))
		}
	}
}

// Lowered code makes a value under its layout, and a library reads it under its real type, or the other way round.
func TestValuesSurviveTheCollectorInEitherView(t *testing.T) {
	forEachSample(t, func(t *testing.T, compiled reflect.Value, described *Type) {
		real, layout := rebuild(described.Real(), compiled), rebuild(described.Layout(), compiled)
		collect()
		for _, made := range []reflect.Value{real, layout} {
			for _, as := range []reflect.Type{described.Real(), described.Layout()} {
				// DeepEqual looks up each key of its first map in its second.
				if !reflect.DeepEqual(view(as, compiled).Interface(), view(as, made).Interface()) {
					t.Errorf("a %v differs as a %v", made.Type(), as)
				}
			}
			if !reflect.DeepEqual(view(compiled.Type(), made).Interface(), compiled.Interface()) {
				t.Errorf("a %v differs from the compiled value", made.Type())
			}
		}
	})
}

func TestCompiledCodeFindsTheKeysOfAMapThatLoweredCodeMade(t *testing.T) {
	compiled, d := map[token.Position]*token.Position{}, describer{}
	for i := range 100 {
		compiled[token.Position{Filename: "f", Line: i}] = nil
	}
	key := d.describe(reflect.TypeFor[token.Position]())
	key.Native, key.Model = reflect.TypeFor[token.Position](), reflect.TypeFor[token.Position]()
	made := rebuild(d.describe(reflect.TypeOf(compiled)).Layout(), addressable(reflect.ValueOf(compiled)))
	if !maps.Equal(compiled, view(reflect.TypeOf(compiled), made).Interface().(map[token.Position]*token.Position)) {
		t.Error("some keys are not found")
	}
}

func TestFieldsFollowTheModelOfAnotherRelease(t *testing.T) {
	type later struct {
		Added int
		B     string
		A     bool
	}
	d := describer{}
	known := []Field{{Name: "A", Type: d.describe(reflect.TypeFor[bool]())}, {Name: "gone", PkgPath: "lib"}, {Name: "B", Type: d.describe(reflect.TypeFor[string]())}}
	defined := &Type{Kind: reflect.Struct, Name: "main.T", PkgPath: "main", Model: reflect.TypeFor[later](), Fields: known}
	made := reflect.New(defined.Layout()).Elem()
	made.FieldByName(FieldName(0)).SetBool(true)
	made.FieldByName(FieldName(2)).SetString("b")
	if got := fmt.Sprintf("%#v", view(defined.Real(), made)); got != `main.T{Added:0, B:"b", A:true}` {
		t.Errorf("got %s", got)
	}
}

func TestEqualValuesAreOneKey(t *testing.T) {
	forEachSample(t, func(t *testing.T, compiled reflect.Value, described *Type) {
		if !compiled.Type().Comparable() {
			return
		}
		value, zero := view(described.Real(), compiled).Interface(), reflect.Zero(described.Real()).Interface()
		copied := rebuild(described.Real(), compiled)
		keys := map[any]bool{value: true}
		if keys[zero] != compiled.IsZero() || keys[copied.Interface()] != compiled.Equal(view(compiled.Type(), copied)) || keys[compiled.Interface()] {
			t.Error("it is found as a key where the compiled value is not, or the reverse")
		}
	})
}

func TestBoxingAndAsserting(t *testing.T) {
	forEachSample(t, func(t *testing.T, compiled reflect.Value, described *Type) {
		d := describer{}
		empty, stringer, other := d.describe(reflect.TypeFor[any]()), d.describe(reflect.TypeFor[fmt.Stringer]()), d.describe(reflect.TypeFor[int]())
		held := empty.Box(described, compiled.Addr().UnsafePointer())
		back := reflect.New(compiled.Type())
		if !empty.Assert(held, described, back.UnsafePointer()) || !reflect.DeepEqual(back.Elem().Interface(), compiled.Interface()) {
			t.Error("it does not come back out")
		}
		if number := 1; empty.Assert(held, other, unsafe.Pointer(&number)) || number != 0 {
			t.Error("it came out as an int, or left one unzeroed")
		}
		var narrowed Interface
		want, isStringer := compiled.Interface().(fmt.Stringer)
		if empty.Assert(held, stringer, unsafe.Pointer(&narrowed)) != isStringer {
			t.Fatalf("being a Stringer should be %t", isStringer)
		}
		if isStringer {
			method := Retype(narrowed.MethodFunc(0), reflect.TypeFor[func(unsafe.Pointer) string]())
			if got := method.Interface().(func(unsafe.Pointer) string)(narrowed.Data); got != want.String() {
				t.Errorf("String gave %q, want %q", got, want)
			}
		}
	})
}

func TestAssertionErrorsAreGos(t *testing.T) {
	panicOf := func(f func()) (value any) {
		defer func() { value = recover() }()
		f()
		return nil
	}
	d := describer{}
	empty := d.describe(reflect.TypeFor[any]())
	for _, held := range []any{nil, 1} {
		for to, assert := range map[reflect.Type]func(){
			reflect.TypeFor[word]():         func() { _ = held.(word) },
			reflect.TypeFor[fmt.Stringer](): func() { _ = held.(fmt.Stringer) },
		} {
			if got, want := empty.AssertionError(held, d.describe(to)).Error(), fmt.Sprint(panicOf(assert)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}
