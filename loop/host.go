package loop

import (
	"io"
	"time"
)

// A Host is a program that runs other people's coroutines, such as a notebook
// kernel. It supplies what an interpreter knows and the Go runtime does not.
// An ordinary program needs none.
//
// Each method speaks for the calling goroutine, and for those that it starts.
type Host interface {
	// Stopped returns a channel that is closed when the user presses Stop.
	// It is nil where no Stop can arrive.
	Stopped() <-chan struct{}
	// Exit ends the goroutine by runtime.Goexit, once Stopped is closed.
	Exit()

	// Owner identifies the work that Stop would end. A coroutine that began
	// under one owner and is resumed under another passes the new one to Adopt.
	Owner() any
	Adopt(owner any)

	// FuncName names a func value of the user's, or returns "".
	FuncName(f any) string
	// Caller returns the innermost line of the user's code on the stack.
	Caller() (Position, bool)
	// Recovered is called by the deferred function that recovered value. It
	// returns the value as Go would have raised it, and the user's traceback.
	Recovered(value any) (raised any, traceback string)

	// Warn shows the user a warning.
	Warn(message string)
	// Unhandled reports a task's error that nobody retrieved.
	Unhandled(message string, err error)

	// Tap copies what is printed on stdout to w, as it is written, until
	// restore is called. With mute it goes to w alone.
	Tap(w io.Writer, mute bool) (restore func())
	// Limit runs f on a goroutine of its own, and stops it and all that it
	// started after d. The error says why f did not return: it panicked, exited,
	// overflowed its stack, or ran out of time (context.DeadlineExceeded).
	Limit(d time.Duration, f func()) error
}

// A Position is a line of the user's code.
type Position struct {
	File   string // a path, or a cell's name such as "In[3]"
	Line   int
	Func   string
	Source string // the line's text, if known
}

var host Host

// SetHost installs h. Call it before any loop runs.
func SetHost(h Host) { host = h }

// CurrentHost returns what SetHost installed, or nil.
func CurrentHost() Host { return host }
