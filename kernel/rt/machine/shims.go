package machine

import (
	_ "database/sql" // for ConvertAssign
	"runtime"
	"unsafe"
	"weak"
)

// WeakHandle returns the one word of a weak.Pointer to p.
func WeakHandle(p unsafe.Pointer) unsafe.Pointer {
	w := weak.Make((*byte)(p))
	return *(*unsafe.Pointer)(unsafe.Pointer(&w))
}

// WeakValue undoes WeakHandle. It returns nil if the value is gone.
func WeakValue(handle unsafe.Pointer) unsafe.Pointer {
	return unsafe.Pointer((*weak.Pointer[byte])(unsafe.Pointer(&handle)).Value())
}

// ConvertAssign stores a column's value through a pointer. Package sql promises to
// keep this function for those who link to it.
//
//go:linkname ConvertAssign database/sql.convertAssign
func ConvertAssign(dest, src any) error

func shimsMatch() bool {
	n := new(int)
	defer runtime.KeepAlive(n)
	return unsafe.Sizeof(weak.Pointer[byte]{}) == wordSize && WeakValue(WeakHandle(unsafe.Pointer(n))) == unsafe.Pointer(n) &&
		ConvertAssign(n, "7") == nil && *n == 7
}
