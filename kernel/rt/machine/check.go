package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"unsafe"
)

// checks try this package's assumptions. Those that only read come first, so that
// a wrong layout is reported before anything is written through it.
var checks = []struct {
	of    string
	holds func() bool
}{
	{"private structs", mirrorsMatch},
	{"type records", recordsMatch},
	{"interface values", itabsMatch},
	{"profile labels", labelsMatch},
	{"the interpreter's structs", yaegiMatches},
	{"the cells of a frame", cellsMatch},
	{"the registers of a call", registersMatch},
	{"the interpreter's calls", callsMatch},
	{"the interpreter's frames", framesMatch},
	{"the list of goroutines", goroutinesMatch},
	{"timers", timersMatch},
	{"package sync and the registries", libraryMatches},
	{"what the generic shims use", shimsMatch},
	{"the caches of a type's methods", lateMethodIsSeen},
}

// Check returns an error if this program's runtime or yaegi is not as assumed.
func Check() error {
	for _, check := range checks {
		failure := make(chan error)
		go func() { // on which a check may leave its labels
			err := errors.New("not as expected")
			defer func() {
				if value := recover(); value != nil {
					err = fmt.Errorf("%v", value)
				}
				failure <- err
			}()
			if check.holds() {
				err = nil
			}
		}()
		if err := <-failure; err != nil {
			return fmt.Errorf("%s in a build by %s: %w", check.of, runtime.Version(), err)
		}
	}
	return nil
}

// fieldAt follows a path of private fields, and of pointers between them.
func fieldAt(t reflect.Type, path ...string) (field reflect.StructField) {
	for _, name := range path {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		field, _ = t.FieldByName(name)
		t = field.Type
	}
	return field
}

func mirrorsMatch() bool {
	sameFields := func(a, b reflect.Type) bool {
		return slices.EqualFunc(slices.Collect(a.Fields()), slices.Collect(b.Fields()), func(x, y reflect.StructField) bool {
			return x.Offset == y.Offset && x.Type.Size() == y.Type.Size()
		})
	}
	trie := reflect.TypeFor[sync.Map]()
	return sameFields(reflect.TypeFor[Record](), fieldAt(reflect.TypeOf(reflect.TypeOf(0)), "t").Type) &&
		sameFields(reflect.TypeFor[assertionError](), reflect.TypeFor[runtime.TypeAssertionError]()) &&
		trie.Size() == unsafe.Sizeof(syncMap{}) &&
		fieldAt(trie, "m", "keyHash").Offset == unsafe.Offsetof(syncMap{}.keyHash) &&
		fieldAt(trie, "m", "valEqual").Offset == unsafe.Offsetof(syncMap{}.valEqual)
}

// There is a sample for each shape of record.
type (
	sampleInt       int
	sampleSlice     []string
	sampleArray     [3]string
	sampleChan      <-chan string
	sampleFunc      func(int, bool) string
	sampleMap       map[float64]string
	sampleStruct    struct{ A, B string }
	sampleInterface interface{ Sample() }
)

func (sampleInt) Sample()    {}
func (sampleSlice) Sample()  {}
func (sampleArray) Sample()  {}
func (sampleChan) Sample()   {}
func (sampleFunc) Sample()   {}
func (sampleMap) Sample()    {}
func (sampleStruct) Sample() {}

func recordFor[T any]() *Record { return RecordOf(reflect.TypeFor[T]()) }

// recordsMatch reads compiled records. A method list is found only if the record before it has the right size.
func recordsMatch() bool {
	for _, sample := range []sampleInterface{
		sampleInt(0), sampleSlice{}, sampleArray{}, sampleChan(nil), sampleFunc(nil), sampleMap{}, sampleStruct{}, new(sampleInt),
	} {
		t := reflect.TypeOf(sample)
		r := RecordOf(t)
		list := r.methodList()
		if r.flags&hasMethodList == 0 || list.count != 1 || list.exported != 1 || (r.flags&isNamed != 0) != (t.Name() != "") ||
			r.IsDirect() != (t.Size() == wordSize && t.Kind() != reflect.Int) {
			return false
		}
	}
	const updatesKey = 1 << 0 // a map's flag, since +0 == -0
	text, table := recordFor[string](), as[mapRecord](recordFor[sampleMap]())
	array, fields := as[arrayRecord](recordFor[sampleArray]()), as[structRecord](recordFor[sampleStruct]()).fields
	return recordFor[int]().flags&isPlainMemory != 0 && text.flags&isPlainMemory == 0 &&
		as[elemRecord](recordFor[sampleSlice]()).elem == text && array.elem == text && array.length == 3 &&
		as[chanRecord](recordFor[sampleChan]()).dir == int(reflect.RecvDir) && as[funcRecord](recordFor[sampleFunc]()).in == 2 &&
		table.elem == text && table.groupSize == table.group.size && table.mapFlags == updatesKey &&
		len(fields) == 2 && fields[1].typ == text && fields[1].offset == text.size &&
		slices.Equal(unsafe.Slice(fields[1].name, 3), encodeName(nameExported, "B")) &&
		len(as[interfaceRecord](recordFor[sampleInterface]()).methods) == 1
}

func itabsMatch() bool {
	var sample error = &runtime.PanicNilError{}
	w := (*words)(unsafe.Pointer(&sample))
	tab := ItabFor(recordFor[error](), recordFor[*runtime.PanicNilError]())
	if unsafe.Pointer(tab) != w.tab || tab.iface != recordFor[error]() || tab.typ != recordFor[*runtime.PanicNilError]() {
		return false
	}
	method := tab.Func(0)
	return (*(*func(unsafe.Pointer) string)(unsafe.Pointer(&method)))(w.data) == sample.Error()
}

func labelsMatch() bool {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("a", "b", "c", "d")))
	return slices.Equal(GoroutineLabels().List, []ProfileLabel{{"a", "b"}, {"c", "d"}})
}

// lateMethodIsSeen adds a method to a type that every cache knows to lack it.
func lateMethodIsSeen() bool {
	type texter interface{ MarshalText() ([]byte, error) }
	marshal := func(*int) ([]byte, error) { return []byte("late"), nil }
	_, fn := Unpack(marshal)
	code, err := NewEntry(NewRelay(fn, nil))
	if err != nil {
		panic(err)
	}
	set := MethodSet{Of: NewRecord(reflect.TypeFor[int](), "machine.late", 0).NewPointer()}
	value := set.Of.Pack(unsafe.Pointer(new(int)))
	// A site fills its cache on about one miss in 1,024.
	sightings := func() (count int) {
		for range 50_000 {
			if _, ok := value.(texter); ok {
				count++
			}
			switch value.(type) {
			case error:
			case texter:
				count++
			}
		}
		return count
	}
	before, _ := json.Marshal(value)
	if sightings() != 0 || string(before) != "0" {
		return false
	}
	set.Set([]Method{{"MarshalText", "", reflect.TypeFor[func() ([]byte, error)](), code, code}})
	Refresh(&set)
	after, _ := json.Marshal(value)
	return sightings() == 100_000 && string(after) == `"late"`
}
