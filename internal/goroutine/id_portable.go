//go:build !amd64 && !arm64

package goroutine

import (
	"fmt"
	"runtime"
)

// ID identifies the calling goroutine. It is never zero.
func ID() (id uintptr) {
	header := make([]byte, 40)
	_, _ = fmt.Sscanf(string(header[:runtime.Stack(header, false)]), "goroutine %d", &id)
	return id
}
