//go:build unix

package durable

import (
	"errors"
	"os"
	"syscall"
)

func tryLockByte(file *os.File, offset int64) (bool, error) {
	err := syscall.FcntlFlock(file.Fd(), setLock, &syscall.Flock_t{Type: syscall.F_WRLCK, Start: offset, Len: 1})
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
		return false, nil
	}
	return err == nil, err
}

func unlockByte(file *os.File, offset int64) error {
	return syscall.FcntlFlock(file.Fd(), setLock, &syscall.Flock_t{Type: syscall.F_UNLCK, Start: offset, Len: 1})
}

func lockedElsewhere(file *os.File, offset, length int64) bool {
	probe := syscall.Flock_t{Type: syscall.F_WRLCK, Start: offset, Len: length}
	return syscall.FcntlFlock(file.Fd(), getLock, &probe) == nil && probe.Type != syscall.F_UNLCK
}
