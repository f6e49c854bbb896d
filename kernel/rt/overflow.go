package rt

import (
	"cmp"
	"sync/atomic"
)

// MaxStack is how deep a goroutine may go, in bytes, before it overflows.
const MaxStack = 120 << 20

var lowerStackLimit atomic.Int64

// LimitStack makes goroutines overflow at this many bytes, in place of MaxStack.
func LimitStack(bytes int64) { lowerStackLimit.Store(bytes) }

func stackLimit() int64 { return cmp.Or(lowerStackLimit.Load(), MaxStack) }
