package durable

import (
	"fmt"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A Store keeps the histories of workflows in an SQLite file. It is safe for
// use by several goroutines, event loops and processes at once.
type Store struct {
	db     *database
	closed atomic.Bool
}

// Open opens the store at path, and creates it if there is none. Opening a file
// again is harmless. The path ":memory:" gives a new store that has no file and
// ends with Close.
//
// While no workflow runs, the file is complete and may be copied by itself.
func Open(path string) (*Store, error) {
	db, err := acquireDatabase(path)
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

// Close closes the store. A workflow still running on it stops at its next
// checkpoint with ErrClosed. Nothing is lost if Close is never called.
func (s *Store) Close() error {
	if s == nil || s.db == nil || s.closed.Swap(true) {
		return nil
	}
	return s.db.release()
}

// Delete forgets a workflow, so that its ID starts afresh. An unknown ID is no
// error; one that is running is ErrRunning.
func (s *Store) Delete(id string) error {
	if err := s.claim(id); err != nil {
		return err
	}
	err := s.db.do(func() error { return s.db.forget(id) })
	s.db.runners.unlock(id)
	_ = s.db.do(func() error { s.db.flushIfIdle(); return nil })
	return err
}

// String names the store's file.
func (s *Store) String() string {
	if s == nil || s.db == nil {
		return "durable.Store(not open)"
	}
	return fmt.Sprintf("durable.Store(%q)", s.db.path)
}

func (s *Store) usable() error {
	switch {
	case s == nil || s.db == nil:
		return phrase.Errorf("%w: it was never opened; look at the error from durable.Open", ErrClosed)
	case s.closed.Load():
		return s.db.closedError()
	}
	return nil
}

func (s *Store) claim(id string) error {
	if err := s.usable(); err != nil {
		return err
	}
	return s.db.runners.lock(id)
}
