package durable

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// These errors stop a run without finishing its workflow. None is recorded as
// an outcome, so the workflow can resume once the cause is mended. Test for
// them with errors.Is.
var (
	// ErrCrashed ends a run at the point chosen by CrashAfter or CrashBefore.
	ErrCrashed = phrase.New("durable: simulated crash")
	// ErrMismatch means that the code did not do what its history records.
	ErrMismatch = phrase.New("durable: the code no longer matches its history")
	// ErrUnstorable means that a step's result would not come back as it was,
	// or that errors.As asks a step's error for what could not be stored.
	ErrUnstorable = phrase.New("durable: a result cannot be stored whole")
	// ErrMisplaced means a step outside a workflow or inside another step, or a
	// workflow directly inside another, or a wait that belongs in a step.
	ErrMisplaced = phrase.New("durable: misplaced call")
	// ErrRunning means that a task of this process or another is running the workflow.
	ErrRunning = phrase.New("durable: the workflow is already running")

	// ErrFull means that the disk has no room for a checkpoint.
	ErrFull = phrase.New("durable: the disk is full")
	// ErrDamaged means that the file no longer holds what was written to it,
	// or was copied without its -wal file.
	ErrDamaged = phrase.New("durable: the file is damaged")
	// ErrForeign means that the file was not made by this package.
	ErrForeign = phrase.New("durable: not a workflow store")
	// ErrNewer means that the file was made by a later version of this package.
	ErrNewer = phrase.New("durable: the file is from a newer version")
	// ErrClosed means that the Store was closed, or that its file was removed.
	ErrClosed = phrase.New("durable: the store is closed")
)

// ErrNotFound is what Steps returns for an ID that the store does not hold.
var ErrNotFound = phrase.New("durable: no such workflow")

// stopsRun reports whether err tells of a fault to fix, and so must not be stored as an outcome.
func stopsRun(err error) bool {
	if err == nil {
		return false
	}
	_, panicked := errors.AsType[*loop.PanicError](err)
	faults := []error{ErrCrashed, ErrMismatch, ErrUnstorable, ErrMisplaced, ErrRunning, ErrFull, ErrDamaged, ErrForeign, ErrNewer, ErrClosed, errStorage}
	return panicked || slices.ContainsFunc(faults, func(fault error) bool { return errors.Is(err, fault) })
}

// errStorage stands for SQLite's other errors, such as a read-only file.
var errStorage = phrase.New("durable: the store failed")

// primaryCode masks the detail out of an SQLite result code.
const primaryCode = 0xff

func isBusy(err error) bool {
	cause, found := errors.AsType[*sqlite.Error](err)
	return found && cause.Code()&primaryCode == sqlite3.SQLITE_BUSY
}

// unreadable explains why a statement of ours does not fit the file.
func unreadable(path string, err error) error {
	if isBusy(err) {
		return err
	}
	return damaged(path, err.Error())
}

// explain names the file in an error from SQLite, and sorts it under one of ours.
func explain(path string, err error) error {
	var cause *sqlite.Error
	if !errors.As(err, &cause) {
		return err
	}
	switch cause.Code() & primaryCode {
	case sqlite3.SQLITE_BUSY:
		return phrase.Errorf("%w: another program has kept %s locked for %v; end its transaction, and try again: %w", errStorage, path, busyTimeout, err)
	case sqlite3.SQLITE_FULL:
		return phrase.Errorf("%w: %s keeps every checkpoint so far; make room and run the workflow again", ErrFull, path)
	case sqlite3.SQLITE_CORRUPT:
		return damaged(path, err.Error())
	case sqlite3.SQLITE_NOTADB:
		return notADatabase(path)
	}
	return fmt.Errorf("%w: %s: %w", errStorage, path, err)
}

func notADatabase(path string) error {
	return phrase.Errorf("%w: %s is not an SQLite database; choose another file name", ErrForeign, path)
}

func damaged(path, detail string) error {
	return phrase.Errorf("%w: %s: %s; restore a copy, or choose another file name", ErrDamaged, path, detail)
}
