package durable

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func overlapped(offset int64) *windows.Overlapped {
	return &windows.Overlapped{Offset: uint32(offset), OffsetHigh: uint32(offset >> 32)}
}

func tryLockByte(file *os.File, offset int64) (bool, error) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, overlapped(offset))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

func unlockByte(file *os.File, offset int64) error {
	return windows.UnlockFileEx(windows.Handle(file.Fd()), 0, 1, 0, overlapped(offset))
}

// Windows cannot ask about a lock without taking it.
func byteLocked(file *os.File, offset int64) bool {
	locked, err := tryLockByte(file, offset)
	if locked {
		_ = unlockByte(file, offset)
	}
	return !locked && err == nil
}
