package durable

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"sync"
)

// runnerLocks lets one runner at a time have a workflow. Across processes a
// workflow is one byte of an empty file, locked through the operating system,
// which lets go the moment the process dies: there is no lease to wait out.
type runnerLocks struct {
	mu   sync.Mutex
	held map[string]bool // the system's locks do not keep a process from itself
	file *os.File        // nil in memory
}

func (l *runnerLocks) open(path string) (err error) {
	if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return fmt.Errorf("durable: %w", err)
	}
	return nil
}

func (l *runnerLocks) close() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		err = l.file.Close()
		l.file = nil
	}
	return err
}

func lockOffset(id string) int64 {
	sum := sha256.Sum256([]byte(id))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 2)
}

func (l *runnerLocks) lock(id string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held[id] {
		return fmt.Errorf("%w: another task of this program has %q; wait for it, or use another ID", ErrRunning, id)
	}
	if l.file != nil {
		locked, err := tryLockByte(l.file, lockOffset(id))
		if err != nil {
			return fmt.Errorf("durable: locking %s: %w", l.file.Name(), err)
		}
		if !locked {
			return fmt.Errorf("%w: another process, such as a second notebook, has %q; stop it, or use another ID", ErrRunning, id)
		}
	}
	if l.held == nil {
		l.held = map[string]bool{}
	}
	l.held[id] = true
	return nil
}

func (l *runnerLocks) unlock(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.held, id)
	if l.file != nil {
		_ = unlockByte(l.file, lockOffset(id)) // at worst it is held until the file closes
	}
}

func (l *runnerLocks) taken(id string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held[id] || l.file != nil && byteLocked(l.file, lockOffset(id))
}
