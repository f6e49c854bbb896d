// Package native is the compiled half of the shims. A shim's generic code is
// interpreted, so it hands its heavy or privileged work to these functions.
package native

import (
	"crypto/hkdf"
	"crypto/pbkdf2"
	"database/sql/driver"
	"hash"
	"hash/maphash"
	"iter"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// Pull is iter.Pull for a sequence without values: the caller passes them
// through a variable, which saves boxing each one.
func Pull(seq func(pause func() bool)) (next func() bool, stop func()) {
	pull, stop := iter.Pull(func(yield func(struct{}) bool) {
		seq(func() bool { return yield(struct{}{}) })
	})
	return func() bool {
		_, ok := pull()
		return ok
	}, stop
}

var interned sync.Map

// Intern returns the first pointer that it was given with this type and an
// equal value behind it. It keeps them all.
func Intern(pointer any) any {
	p := reflect.ValueOf(pointer)
	first, _ := interned.LoadOrStore([2]any{p.Type(), p.Elem().Interface()}, pointer)
	return first
}

// Weaken returns the handle inside a weak.Pointer to p.
func Weaken(p unsafe.Pointer) unsafe.Pointer { return machine.WeakHandle(p) }

// Strengthen returns what a handle from Weaken points to, or nil if it is gone.
func Strengthen(handle unsafe.Pointer) unsafe.Pointer { return machine.WeakValue(handle) }

// AddCleanup is runtime.AddCleanup for a pointer of any type.
func AddCleanup(p unsafe.Pointer, cleanup func()) runtime.Cleanup {
	return runtime.AddCleanup((*byte)(p), func(f func()) { f() }, cleanup)
}

// Hash is maphash.Comparable for any value.
func Hash(seed maphash.Seed, v any) uint64 { return maphash.Comparable(seed, v) }

// WriteHash is maphash.WriteComparable for any value.
func WriteHash(h *maphash.Hash, v any) { maphash.WriteComparable(h, v) }

// ConvertAssign stores a column's value through a pointer, as Rows.Scan does.
func ConvertAssign(dest, src any) error { return machine.ConvertAssign(dest, src) }

// HKDFExtract is hkdf.Extract for any hash.
func HKDFExtract(h func() hash.Hash, secret, salt []byte) ([]byte, error) {
	return hkdf.Extract(h, secret, salt)
}

// HKDFExpand is hkdf.Expand for any hash.
func HKDFExpand(h func() hash.Hash, key []byte, info string, length int) ([]byte, error) {
	return hkdf.Expand(h, key, info, length)
}

// HKDFKey is hkdf.Key for any hash.
func HKDFKey(h func() hash.Hash, secret, salt []byte, info string, length int) ([]byte, error) {
	return hkdf.Key(h, secret, salt, info, length)
}

// PBKDF2Key is pbkdf2.Key for any hash.
func PBKDF2Key(h func() hash.Hash, password string, salt []byte, rounds, length int) ([]byte, error) {
	return pbkdf2.Key(h, password, salt, rounds, length)
}

// DriverValue calls v.Value, unless that would go through a nil pointer.
func DriverValue(v driver.Valuer) (driver.Value, error) {
	p := reflect.ValueOf(v)
	if p.Kind() == reflect.Pointer && p.IsNil() && p.Type().Elem().Implements(reflect.TypeFor[driver.Valuer]()) {
		return nil, nil
	}
	return v.Value()
}
