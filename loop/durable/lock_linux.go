package durable

import (
	"os"

	"golang.org/x/sys/unix"
)

// Open-file-description locks stay when other code opens and closes the file.
const setLock, getLock = unix.F_OFD_SETLK, unix.F_OFD_GETLK

// holdWALIndex tells other clients that FILE-shm is in use, with a lock that
// stays. SQLite's own is a POSIX lock, which copying the folder would drop, and
// the next client would then empty the file under our memory map.
func holdWALIndex(path string) *os.File {
	const inUseByte = 128 // see "WAL-mode File Format" in SQLite's manual
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	_ = unix.FcntlFlock(file.Fd(), setLock, &unix.Flock_t{Type: unix.F_RDLCK, Start: inUseByte, Len: 1})
	return file
}
