//go:build unix && !linux

package durable

import (
	"os"
	"syscall"
)

// These systems offer POSIX locks alone.
const setLock, getLock = syscall.F_SETLK, syscall.F_GETLK

func holdWALIndex(string) *os.File { return nil }
