package loop

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
)

// Compare with these by errors.Is: they may arrive wrapped, with the details.
var (
	// ErrCancelled is what Await returns in a task that has been cancelled.
	ErrCancelled = errors.New("loop: cancelled")
	// ErrTimeout is what [WaitFor] returns when its time has run out.
	ErrTimeout = errors.New("loop: timed out")
	// ErrDeadlock ends a run in which every task waits and nothing can wake one.
	ErrDeadlock = errors.New("loop: deadlock")
	// ErrStopped ends a run that [EventLoop.Stop] or its context cut short.
	ErrStopped = errors.New("loop: stopped")
	// ErrClosed is the answer of a loop that has been closed.
	ErrClosed = phrase.New("loop: this loop has closed: make another with loop.New")
	// ErrInterrupted ends the [Trace] of a run that never returned, because its
	// goroutine was ended, as by a notebook's Stop button.
	ErrInterrupted = errors.New("loop: interrupted")
	// ErrQueueShutDown is the answer of a queue after [Queue.Shutdown].
	ErrQueueShutDown = phrase.New("loop: the queue is shut down")
	// ErrBrokenBarrier is the answer of a [Barrier] that was aborted or reset.
	ErrBrokenBarrier = phrase.New("loop: the barrier is broken")
)

// A PanicError is the error of a task that panicked.
type PanicError struct {
	Value     any    // what was passed to panic
	Traceback string // the calls that led there
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n\n%s", e.Value, e.Traceback) }

// Unwrap returns the panic's value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// catchPanic, when deferred, turns a panic into *err.
func catchPanic(err *error) {
	if value := recover(); value != nil {
		raised, traceback := host.Recovered(value)
		// The typed*.go files are compiled into cells, and cannot import phrase.
		if text, ok := raised.(string); ok && strings.HasPrefix(text, "loop: ") {
			phrase.Keep(func(l phrase.Language) string { return l.Text(text) })
		}
		*err = &PanicError{raised, traceback}
	}
}

func protect(f func() error) (err error) {
	defer catchPanic(&err)
	return f()
}

func isPanic(err error) bool {
	_, found := errors.AsType[*PanicError](err)
	return found
}

// isCancellation reports whether err tells of a cancellation, if not only of that.
func isCancellation(err error) bool { return errors.Is(err, ErrCancelled) && !isPanic(err) }

// isFailure reports whether err tells of more than a cancellation. A clean-up's
// error that is joined to ErrCancelled is both. Words that fmt.Errorf has put
// around it are no failure, but a type of error that somebody made for them is.
func isFailure(err error) bool {
	failed := err != nil
	if failed && isCancellation(err) {
		failed = false
		for part := range parts(err) {
			failed = failed || part != ErrCancelled && !onlyWraps(part)
		}
	}
	return failed
}

// isOrdinary reports whether err tells of no panic, and did not arise in cleaning up.
func isOrdinary(err error) bool { return !isPanic(err) && !errors.Is(err, ErrCancelled) }

// consistsOf reports whether err, however it is wrapped or joined, holds only targets.
func consistsOf(err error, targets ...error) bool {
	for part := range parts(err) {
		isPart := func(target error) bool { return errors.Is(part, target) }
		if len(wrapped(part)) == 0 && !slices.ContainsFunc(targets, isPart) {
			return false
		}
	}
	return !isPanic(err)
}

// onlyWraps reports whether fmt.Errorf or errors.Join made err, of other errors.
func onlyWraps(err error) bool {
	t := reflect.TypeOf(err)
	return len(wrapped(err)) > 0 && t.Kind() == reflect.Pointer && (t.Elem().PkgPath() == "fmt" || t.Elem().PkgPath() == "errors")
}

// parts ranges over err and all that it wraps.
func parts(err error) func(yield func(error) bool) {
	return func(yield func(error) bool) {
		for left := []error{err}; len(left) > 0 && yield(left[0]); {
			left = append(left[1:], wrapped(left[0])...)
		}
	}
}

func wrapped(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return several.Unwrap()
	}
	if one := errors.Unwrap(err); one != nil {
		return []error{one}
	}
	return nil
}

// An absorbed is an error whose cancellation WaitFor or Group has dealt with.
// It is all that it was, except ErrCancelled, which must travel no further.
type absorbed struct{ err error }

func absorb(err error) error {
	if !isCancellation(err) {
		return err
	}
	return &absorbed{err}
}

func (e *absorbed) Error() string        { return e.err.Error() }
func (e *absorbed) Is(target error) bool { return target != ErrCancelled && errors.Is(e.err, target) }
func (e *absorbed) As(target any) bool   { return errors.As(e.err, target) }
