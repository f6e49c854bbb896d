package machine

import (
	"errors"
	"hash/maphash"
	"reflect"
	"sync"
	"unsafe"
)

// A Record is the runtime's description of a type. It and the structs below
// mirror those of internal/abi.
type Record struct {
	size, pointerBytes uintptr
	hash               uint32
	flags              uint8
	align, fieldAlign  uint8
	kind               uint8
	equal              unsafe.Pointer
	gcData             unsafe.Pointer
	name, pointerTo    int32
}

const (
	hasMethodList = 1 << 0
	hasExtraStar  = 1 << 1
	isNamed       = 1 << 2
	isPlainMemory = 1 << 3
	isDirect      = 1 << 5
)

//nolint:unused // the runtime reads them
type (
	elemRecord struct { // pointers and slices
		Record
		elem *Record
	}
	arrayRecord struct {
		Record
		elem, slice *Record
		length      uintptr
	}
	chanRecord struct {
		Record
		elem *Record
		dir  int
	}
	funcRecord struct {
		Record
		in, out uint16
	}
	mapRecord struct {
		Record
		key, elem, group *Record
		hasher           unsafe.Pointer
		groupLayout
		mapFlags uint32
	}
	structRecord struct {
		Record
		pkgPath *byte
		fields  []fieldRecord
	}
	fieldRecord struct {
		name   *byte
		typ    *Record
		offset uintptr
	}
	interfaceRecord struct {
		Record
		pkgPath *byte
		methods []requirementRecord
	}
	requirementRecord struct{ name, typ int32 }
	// A methodList follows the record of its kind.
	methodList struct {
		pkgPath         int32
		count, exported uint16
		offset, _       uint32 // from here to the methods
	}
	methodRecord struct{ name, typ, interfaceCode, valueCode int32 }
)

func recordSize(kind reflect.Kind) uintptr {
	switch kind {
	case reflect.Pointer, reflect.Slice:
		return unsafe.Sizeof(elemRecord{})
	case reflect.Array:
		return unsafe.Sizeof(arrayRecord{})
	case reflect.Chan:
		return unsafe.Sizeof(chanRecord{})
	case reflect.Func:
		return unsafe.Sizeof(funcRecord{})
	case reflect.Map:
		return unsafe.Sizeof(mapRecord{})
	case reflect.Struct:
		return unsafe.Sizeof(structRecord{})
	case reflect.Interface:
		return unsafe.Sizeof(interfaceRecord{})
	}
	return unsafe.Sizeof(Record{})
}

// RecordOf returns t's record.
func RecordOf(t reflect.Type) *Record { return (*Record)((*words)(unsafe.Pointer(&t)).data) }

// Type undoes RecordOf.
func (r *Record) Type() reflect.Type { return reflect.TypeOf(r.Pack(nil)) }

func as[T any](r *Record) *T { return (*T)(unsafe.Pointer(r)) }

func (r *Record) bytes(from, to uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(r)), to)[from:]
}

func (r *Record) methodList() *methodList {
	return (*methodList)(unsafe.Add(unsafe.Pointer(r), recordSize(reflect.Kind(r.kind))))
}

// A record finds its methods by an unsigned 32-bit offset. So that it can be given
// more of them later, records fill this block from the bottom and methods from the
// top. The system supplies only the pages that are used.
var (
	arena      [64 << 20 / wordSize]uint64
	arenaMu    sync.Mutex
	arenaSpare = arena[:]
)

var errArenaFull = errors.New("this kernel has filled the 64 MB that it has for types: restart it")

func fromArena(size uintptr, top bool) unsafe.Pointer {
	arenaMu.Lock()
	defer arenaMu.Unlock()
	count, spare := int(size+wordSize-1)/wordSize, arenaSpare
	if count > len(spare) {
		panic(errArenaFull)
	}
	if top {
		arenaSpare = spare[:len(spare)-count]
		return unsafe.Pointer(&spare[len(arenaSpare)])
	}
	arenaSpare = spare[count:]
	return unsafe.Pointer(&spare[0])
}

var hashSeed = maphash.MakeSeed()

// NewRecord returns a new type without methods, laid out like model and spelt as
// given. That of a func has room for so many parameters and results, which Adopt fills.
func NewRecord(model reflect.Type, spelling string, parameters int) *Record {
	head := recordSize(model.Kind())
	r := (*Record)(fromArena(head+unsafe.Sizeof(methodList{})+uintptr(parameters)*wordSize, false))
	copy(r.bytes(0, head), RecordOf(model).bytes(0, head))
	r.flags = r.flags&^(hasExtraStar|isNamed) | hasMethodList
	r.name = nameOffset(spelling, "", 0)
	r.hash = uint32(maphash.Comparable(hashSeed, r))
	r.pointerTo = 0
	switch model.Kind() {
	case reflect.Interface:
		as[interfaceRecord](r).methods = nil // the model's are relative to its own module
	case reflect.Func:
		as[funcRecord](r).in, as[funcRecord](r).out = 0, 0
	}
	return r
}

// Declare makes r a named type of the given package.
func (r *Record) Declare(pkgPath string) {
	r.flags |= isNamed
	r.methodList().pkgPath = nameOffset(pkgPath, "", 0)
}

// NewPointer makes the type *r, which reflect.PointerTo then finds.
func (r *Record) NewPointer() *Record {
	pointer := NewRecord(reflect.TypeFor[*byte](), "*"+r.Type().String(), 0)
	as[elemRecord](pointer).elem = r
	r.pointerTo = offsetOf(unsafe.Pointer(pointer))
	return pointer
}

// Adopt gives r the element, key or parameter types of a type literal.
func (r *Record) Adopt(literal reflect.Type) {
	from, to := unsafe.Sizeof(Record{}), recordSize(literal.Kind())
	copy(r.bytes(from, to), RecordOf(literal).bytes(from, to))
	if literal.Kind() != reflect.Func || literal.NumIn()+literal.NumOut() == 0 {
		return
	}
	first := unsafe.Add(unsafe.Pointer(r.methodList()), unsafe.Sizeof(methodList{}))
	parameters := unsafe.Slice((**Record)(first), literal.NumIn()+literal.NumOut())[:0]
	for in := range literal.Ins() {
		parameters = append(parameters, RecordOf(in))
	}
	for out := range literal.Outs() {
		parameters = append(parameters, RecordOf(out))
	}
}

// SetFields replaces the fields that a struct copied from its model. Each keeps its offset.
func (r *Record) SetFields(field func(i int) reflect.StructField) {
	fields := keep(append([]fieldRecord(nil), as[structRecord](r).fields...))
	for i := range fields {
		f := field(i)
		if f.PkgPath != "" {
			as[structRecord](r).pkgPath = &keep(encodeName(0, f.PkgPath))[0]
		}
		fields[i].name, fields[i].typ = fieldName(f), RecordOf(f.Type)
	}
	as[structRecord](r).fields = fields
}

// Require gives an interface its methods, which are in the compiler's order.
func (r *Record) Require(methods []Method) {
	required := keep(make([]requirementRecord, len(methods)))
	for i, m := range methods {
		required[i] = requirementRecord{m.nameOffset(), m.typeOffset()}
	}
	as[interfaceRecord](r).methods = required
}

// CompareLike makes == treat r's values as it does t's.
func (r *Record) CompareLike(t reflect.Type) {
	r.flags &^= isPlainMemory
	r.equal = RecordOf(t).equal
}

// HashLike makes a map hash its keys as the map type t does.
func (r *Record) HashLike(t reflect.Type) {
	like := as[mapRecord](RecordOf(t))
	as[mapRecord](r).hasher, as[mapRecord](r).mapFlags = like.hasher, like.mapFlags
}
