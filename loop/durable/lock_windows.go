package durable

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func overlapped(offset int64) *windows.Overlapped {
	return &windows.Overlapped{Offset: uint32(offset), OffsetHigh: uint32(offset >> 32)}
}

func tryLock(file *os.File, offset, length int64) (bool, error) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, uint32(length), uint32(length>>32), overlapped(offset))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

func unlock(file *os.File, offset, length int64) error {
	return windows.UnlockFileEx(windows.Handle(file.Fd()), 0, uint32(length), uint32(length>>32), overlapped(offset))
}

// Windows cannot ask about a lock without taking it, which must not make another
// process think that a workflow is running. So all take turns, by one more byte.
func inTurn(file *os.File, f func()) {
	if windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, overlapped(lockRange)) == nil {
		defer func() { _ = unlock(file, lockRange, 1) }()
	}
	f()
}

func tryLockByte(file *os.File, offset int64) (locked bool, err error) {
	inTurn(file, func() { locked, err = tryLock(file, offset, 1) })
	return locked, err
}

func unlockByte(file *os.File, offset int64) error { return unlock(file, offset, 1) }

func lockedElsewhere(file *os.File, offset, length int64) (elsewhere bool) {
	inTurn(file, func() {
		locked, err := tryLock(file, offset, length)
		if locked {
			_ = unlock(file, offset, length)
		}
		elsewhere = !locked && err == nil
	})
	return elsewhere
}

// A lock here belongs to its handle, so SQLite's own stays.
func holdWALIndex(string) *os.File { return nil }
