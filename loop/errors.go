package loop

import (
	"errors"
	"fmt"

	"github.com/loopbook/loopbook/internal/host"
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
	ErrClosed = errors.New("loop: this loop has closed: make another with loop.New")
	// ErrInterrupted ends the [Trace] of a run that never returned, because its
	// goroutine was ended, as by a notebook's Stop button.
	ErrInterrupted = errors.New("loop: interrupted")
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

// catch, when deferred, turns a panic into *err.
func catch(err *error) {
	value := recover()
	if value == nil {
		return
	}
	p := new(PanicError)
	p.Value, p.Traceback = host.Recovered(value)
	*err = p
}

func protect(f func() error) (err error) {
	defer catch(&err)
	return f()
}

func isPanic(err error) bool {
	_, found := errors.AsType[*PanicError](err)
	return found
}

func isCancellation(err error) bool { return errors.Is(err, ErrCancelled) && !isPanic(err) }
