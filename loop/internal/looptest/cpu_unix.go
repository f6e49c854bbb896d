//go:build unix

package looptest

import (
	"syscall"
	"time"
)

// cpuTime returns what the process has used, which a busy machine changes little.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
