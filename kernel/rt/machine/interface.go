package machine

import (
	"runtime"
	"unsafe"
)

// words is any interface value.
type words struct{ tab, data unsafe.Pointer }

// IsDirect reports whether an interface's data word is a value of r itself, and not its address.
func (r *Record) IsDirect() bool { return r.flags&isDirect != 0 }

// Pack returns the interface value with type r and the given data word.
func (r *Record) Pack(data unsafe.Pointer) any {
	return *(*any)(unsafe.Pointer(&words{unsafe.Pointer(r), data}))
}

// Unpack undoes Pack.
func Unpack(value any) (r *Record, data unsafe.Pointer) {
	w := (*words)(unsafe.Pointer(&value))
	return (*Record)(w.tab), w.data
}

// Allocate returns the address of a new zero value of r.
//
//go:linkname Allocate reflect.unsafe_New
func Allocate(r *Record) unsafe.Pointer

// Move copies a value of r.
//
//go:linkname Move reflect.typedmemmove
func Move(r *Record, dst, src unsafe.Pointer)

// An Itab lists one type's methods for one interface. It is the first word of an
// interface value that has methods, and is never freed.
type Itab struct {
	iface, typ *Record
	hash       uint32
	code       [1]uintptr // as many as iface has methods; the first is 0 if typ lacks any
}

//go:linkname getItab runtime.getitab
func getItab(iface, typ *Record, canFail bool) *Itab

// ItabFor returns nil if typ does not implement iface, which must have methods.
func ItabFor(iface, typ *Record) *Itab { return getItab(iface, typ, true) }

// Type returns the concrete type.
func (t *Itab) Type() *Record { return t.typ }

// Func returns the index'th method as a func value, whose first argument is the data word.
//
//go:nocheckptr
func (t *Itab) Func(index int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(&t.code), index*wordSize)
}

type assertionError struct {
	iface, held, asserted *Record
	missingMethod         string
}

// AssertionError returns the runtime's error for a failed type assertion.
func AssertionError(iface, held, asserted *Record, missingMethod string) error {
	return (*runtime.TypeAssertionError)(unsafe.Pointer(&assertionError{iface, held, asserted, missingMethod}))
}
