package goroutine

import (
	"runtime"
	"strings"
)

// IsGenerator reports whether iter.Pull made the calling goroutine, which then
// runs only in another's place. It takes a very deep stack for a generator's.
func IsGenerator() bool {
	const outermost = 4 // the calls that iter.Pull is among
	pcs := make([]uintptr, 1000)
	depth := runtime.Callers(0, pcs)
	for _, pc := range pcs[max(0, depth-outermost):depth] {
		if strings.HasPrefix(runtime.FuncForPC(pc-1).Name(), "iter.Pull") {
			return true
		}
	}
	return depth == len(pcs)
}
