// Package runtime stands in for the generic part of runtime in a cell.
package runtime

import (
	"runtime"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// AddCleanup calls cleanup(arg) some time after ptr has become unreachable.
func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) runtime.Cleanup {
	if same, ok := any(arg).(*T); ok && ptr != nil && same == ptr {
		panic("runtime.AddCleanup: ptr is equal to arg, cleanup will never run")
	}
	return native.AddCleanup(unsafe.Pointer(ptr), func() { cleanup(arg) })
}
