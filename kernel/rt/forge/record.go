package forge

import (
	"encoding/binary"
	"hash/maphash"
	"reflect"
	"unsafe"
)

// The types below mirror the Go 1.26 runtime's (internal/abi). The tests compare
// forged types with compiled ones, and fail if a later Go changes them.

type record struct {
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
	isDirect      = 1 << 5 // stored in an interface's data word itself
)

//nolint:unused // these mirror the runtime's records, which it reads
type (
	elemRecord struct { // pointers and slices
		record
		elem *record
	}
	arrayRecord struct {
		record
		elem, slice *record
		length      uintptr
	}
	chanRecord struct {
		record
		elem *record
		dir  int
	}
	funcRecord struct {
		record
		in, out uint16
	}
	mapRecord struct {
		record
		key, elem, group                *record
		hasher                          unsafe.Pointer
		groupSize, slotSize, elemOffset uintptr
		mapFlags                        uint32
	}
	structRecord struct {
		record
		pkgPath *byte
		fields  []fieldRecord
	}
	fieldRecord struct {
		name   *byte
		typ    *record
		offset uintptr
	}
	interfaceRecord struct {
		record
		pkgPath *byte
		methods []requirementRecord
	}
	requirementRecord struct{ name, typ int32 }
	methodList        struct {
		pkgPath         int32
		count, exported uint16
		offset, _       uint32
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
	return unsafe.Sizeof(record{})
}

// offsetOf keeps p alive for ever, and returns the number by which records refer to it.
//
//go:linkname offsetOf reflect.addReflectOff
func offsetOf(p unsafe.Pointer) int32

//go:linkname allocate reflect.unsafe_New
func allocate(r *record) unsafe.Pointer

//go:linkname move reflect.typedmemmove
func move(r *record, dst, src unsafe.Pointer)

// words is any interface value.
type words struct{ first, second unsafe.Pointer }

func recordOf(t reflect.Type) *record { return (*record)((*words)(unsafe.Pointer(&t)).second) }

func (r *record) reflected() reflect.Type {
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&words{first: unsafe.Pointer(r)})))
}

func as[T any](r *record) *T { return (*T)(unsafe.Pointer(r)) }

func (r *record) bytes(from, to uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(r)), to)[from:]
}

// keep makes a slice immortal. The collector does not look inside our records.
func keep[T any](items []T) []T {
	if len(items) > 0 {
		offsetOf(unsafe.Pointer(&items[0]))
	}
	return items
}

var hashSeed = maphash.MakeSeed()

// newRecord returns a new type that is laid out like model, with room after it
// for a func's parameters and for methods.
func newRecord(model reflect.Type, name string, parameters, methods int) *record {
	head := recordSize(model.Kind())
	beforeMethods := unsafe.Sizeof(methodList{}) + uintptr(parameters)*unsafe.Sizeof(uintptr(0))
	total := head + beforeMethods + uintptr(methods)*unsafe.Sizeof(methodRecord{})
	r := (*record)(unsafe.Pointer(&keep(make([]uint64, total/8+1))[0]))
	copy(r.bytes(0, head), recordOf(model).bytes(0, head))
	r.flags = r.flags&^(hasExtraStar|isNamed) | hasMethodList
	r.name = nameOffset(name, "")
	r.hash = uint32(maphash.Comparable(hashSeed, r))
	r.pointerTo = 0
	r.methodList().offset = uint32(beforeMethods)
	switch model.Kind() {
	case reflect.Interface:
		as[interfaceRecord](r).methods = nil // the model's are relative to its own module
	case reflect.Func:
		as[funcRecord](r).in, as[funcRecord](r).out = 0, 0
	}
	return r
}

func (r *record) methodList() *methodList {
	return (*methodList)(unsafe.Add(unsafe.Pointer(r), recordSize(reflect.Kind(r.kind))))
}

// adopt gives r the element, field or parameter types of a type literal.
func (r *record) adopt(literal reflect.Type) {
	from, to := unsafe.Sizeof(record{}), recordSize(literal.Kind())
	copy(r.bytes(from, to), recordOf(literal).bytes(from, to))
	if literal.Kind() != reflect.Func || literal.NumIn()+literal.NumOut() == 0 {
		return
	}
	first := unsafe.Add(unsafe.Pointer(r.methodList()), unsafe.Sizeof(methodList{}))
	parameters := unsafe.Slice((**record)(first), literal.NumIn()+literal.NumOut())[:0]
	for in := range literal.Ins() {
		parameters = append(parameters, recordOf(in))
	}
	for out := range literal.Outs() {
		parameters = append(parameters, recordOf(out))
	}
}

func (r *record) setMethods(methods []methodRecord, exported int) {
	if len(methods) == 0 {
		return
	}
	list := r.methodList()
	list.count, list.exported = uint16(len(methods)), uint16(exported)
	copy(unsafe.Slice((*methodRecord)(unsafe.Add(unsafe.Pointer(list), list.offset)), len(methods)), methods)
}

const (
	nameExported   = 1 << 0
	nameHasTag     = 1 << 1
	nameHasPackage = 1 << 2
	nameEmbedded   = 1 << 3
)

func encodeName(flags byte, texts ...string) []byte {
	encoded := []byte{flags}
	for _, text := range texts {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(text))), text...)
	}
	return encoded
}

func plainName(text string) *byte { return &keep(encodeName(0, text))[0] }

// nameOffset registers a name, which belongs to pkgPath if that is not empty.
func nameOffset(name, pkgPath string) int32 {
	if pkgPath == "" {
		return offsetOf(unsafe.Pointer(plainName(name)))
	}
	encoded := binary.NativeEndian.AppendUint32(encodeName(nameHasPackage, name), uint32(nameOffset(pkgPath, "")))
	return offsetOf(unsafe.Pointer(&encoded[0]))
}

func (m Method) nameOffset() int32 {
	if m.PkgPath != "" {
		return nameOffset(m.Name, m.PkgPath)
	}
	return offsetOf(unsafe.Pointer(&encodeName(nameExported, m.Name)[0]))
}

func (f Field) encodedName() *byte {
	var flags byte
	if f.PkgPath == "" {
		flags |= nameExported
	}
	if f.Embedded {
		flags |= nameEmbedded
	}
	if f.Tag != "" {
		return &keep(encodeName(flags|nameHasTag, f.Name, f.Tag))[0]
	}
	return &keep(encodeName(flags, f.Name))[0]
}
