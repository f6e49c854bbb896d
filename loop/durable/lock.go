package durable

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
)

// runnerLocks lets one runner at a time have a workflow. Across processes a
// workflow is one byte of an empty file, locked through the operating system,
// which lets go the moment the process dies: there is no lease to wait out.
type runnerLocks struct {
	mu   sync.Mutex
	held map[string]bool // the system's locks do not exclude their own holder
	file *os.File        // nil in memory
}

func (l *runnerLocks) open(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("durable: %w", err)
	}
	l.file = file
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

// lockRange is the number of bytes over which workflows are spread.
const lockRange = 1 << 62

func lockOffset(id string) int64 {
	sum := sha256.Sum256([]byte(id))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 2)
}

func (l *runnerLocks) lock(id string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held[id] {
		return phrase.Errorf("%w: another task of this program has %q; wait for it, or use another ID", ErrRunning, id)
	}
	if l.file != nil {
		if err := l.reopenIfRemoved(); err != nil {
			return err
		}
		locked, err := tryLockByte(l.file, lockOffset(id))
		if err != nil {
			return phrase.Errorf("durable: locking %s: %w", l.file.Name(), err)
		}
		if !locked {
			return phrase.Errorf("%w: another process, such as a second notebook, has %q; stop it, or use another ID", ErrRunning, id)
		}
	}
	if l.held == nil {
		l.held = map[string]bool{}
	}
	l.held[id] = true
	return nil
}

// reopenIfRemoved keeps all processes on one lock file, even if someone tidies it away.
func (l *runnerLocks) reopenIfRemoved() error {
	old := l.file
	ours, _ := old.Stat()
	if now, err := os.Stat(old.Name()); err == nil && os.SameFile(now, ours) {
		return nil
	}
	if err := l.open(old.Name()); err != nil {
		return err
	}
	for id := range l.held {
		_, _ = tryLockByte(l.file, lockOffset(id)) // if another has it by now, their checkpoints will collide
	}
	return old.Close()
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
	return l.held[id] || l.file != nil && lockedElsewhere(l.file, lockOffset(id), 1)
}

// anyHere reports whether this process is running a workflow.
func (l *runnerLocks) anyHere() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.held) > 0
}

// anyElsewhere reports whether another process is. Ask only if this one is not.
func (l *runnerLocks) anyElsewhere() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file != nil && lockedElsewhere(l.file, 0, lockRange)
}
