//go:build unix

// Package cputime is the clock of the benchmarks.
package cputime

import (
	"syscall"
	"time"
)

// Used returns what the process has used, which a busy machine changes little.
func Used() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
