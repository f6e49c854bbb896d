// Package host is the seam between the libraries and a program that runs other
// people's code with them, such as a notebook kernel. A host supplies what an
// interpreter knows and the Go runtime does not, through one interface a job.
//
// A cell cannot import this package, so it cannot replace its kernel. Each
// method speaks for the calling goroutine, and for those that it starts.
package host

import (
	"io"
	"time"
)

// A Stopper is the user's Stop button.
type Stopper interface {
	// Stopped returns a channel that is closed when the user presses Stop.
	// It is nil where no Stop can arrive.
	Stopped() <-chan struct{}
	// Exit ends the goroutine by runtime.Goexit, once Stopped is closed.
	Exit()
	// Owner identifies the work that Stop would end.
	Owner() any
	// Adopt moves a coroutine that began under one owner to the one that resumes it.
	Adopt(owner any)
}

// An Inspector knows the user's code.
type Inspector interface {
	// FuncName names a func value of the user's, or returns "".
	FuncName(f any) string
	// Caller returns the innermost line of the user's code on the stack.
	Caller() (Position, bool)
	// Recovered is called by the deferred function that recovered value. It
	// returns the value as Go would have raised it, and the user's traceback.
	Recovered(value any) (raised any, traceback string)
}

// A Reporter tells the user what no call can return.
type Reporter interface {
	// Warn shows the user a warning.
	Warn(message string)
	// Unhandled reports a task's error that nobody retrieved.
	Unhandled(message string, err error)
}

// A Tapper hears stdout. Use it through package stdout, which needs no host.
type Tapper interface {
	// Tap copies what is printed on stdout to w, as it is written, until
	// restore is called. With mute it goes to w alone.
	Tap(w io.Writer, mute bool) (restore func())
}

// A Limiter runs code that may never return.
type Limiter interface {
	// Limit runs f on a goroutine of its own, and stops it and all that it
	// started after d. The error says why f did not return: it panicked, exited,
	// overflowed its stack, or ran out of time (context.DeadlineExceeded).
	Limit(d time.Duration, f func()) error
}

// A Host does every job.
type Host interface {
	Stopper
	Inspector
	Reporter
	Tapper
	Limiter
}

// Who does each job. Until a host is installed, they do what a plain Go program can.
var (
	Stop     Stopper   = plain{}
	Code     Inspector = plain{}
	Warnings Reporter  = plain{}
	Stdout   Tapper    = plain{}
	Limits   Limiter   = plain{}
)

var (
	current Host
	sealed  bool
)

// Install gives every job to h, or with nil takes them back. Call it before any
// loop runs. It reports false, and changes nothing, after [Seal].
func Install(h Host) bool {
	if sealed {
		return false
	}
	if current = h; h == nil {
		h = plain{}
	}
	Stop, Code, Warnings, Stdout, Limits = h, h, h, h, h
	return true
}

// Seal installs h for the life of the process, as a kernel does before its first cell.
func Seal(h Host) {
	Install(h)
	current, sealed = guestView{h}, true
}

// Current returns the installed host as the code that it runs may see it, or nil.
func Current() Host { return current }

// Present reports whether a host is installed.
func Present() bool { return current != nil }

// A guestView is a sealed host, less what would put a cell out of Stop's reach.
type guestView struct{ Host }

func (guestView) Owner() any { return nil }
func (guestView) Adopt(any)  {}

func (g guestView) Exit() {
	select {
	case <-g.Stopped():
		g.Host.Exit()
	default:
		panic("loop: Host.Exit was called, but nobody has pressed Stop")
	}
}
