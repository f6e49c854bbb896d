// Nothing here is a learner's business. These are thin aliases, for the programs
// that draw runs or embed the loop.

package loop

import (
	"embed"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

type (
	// A Trace is the recording of a run, from which pictures are drawn. Pass one
	// to [Record]. The zero value is ready to use.
	Trace = trace.Trace
	// A TraceEvent is one thing that happened on a loop, as facts.
	TraceEvent = trace.Event
	// An EventKind says what a [TraceEvent] tells of, and so which fields it sets.
	EventKind = trace.Kind
	// A Position is a line of the user's code.
	Position = host.Position
	// A Host is plumbing: a program that runs other people's coroutines, such as
	// a notebook kernel. It supplies what an interpreter knows and the Go runtime
	// does not. An ordinary program needs none.
	Host = host.Host
)

// DefaultTraceLimit is how many events a [Trace] keeps, unless it is told otherwise.
const DefaultTraceLimit = trace.DefaultLimit

// The kinds of event. There are also "idle" and "object changed".
const (
	RunStarted      = trace.RunStarted
	Deadlocked      = trace.Deadlocked
	Unwinding       = trace.Unwinding
	RunEnded        = trace.RunEnded
	TaskSpawned     = trace.TaskSpawned
	TaskStarted     = trace.TaskStarted
	TaskPaused      = trace.TaskPaused
	TaskWoken       = trace.TaskWoken
	TaskResumed     = trace.TaskResumed
	TaskFinished    = trace.TaskFinished
	CancelRequested = trace.CancelRequested
	TimerSet        = trace.TimerSet
	TimerFired      = trace.TimerFired
	TimerCancelled  = trace.TimerCancelled
	CallbackQueued  = trace.CallbackQueued
	CallbackStarted = trace.CallbackStarted
	CallbackEnded   = trace.CallbackEnded
	Polled          = trace.Polled
	Printed         = trace.Printed
	Annotated       = trace.Annotated
	Warned          = trace.Warned
)

// SetHost is plumbing: it installs h, or with nil removes it. Call it before any
// loop runs. In a notebook it only warns: the kernel cannot be replaced.
func SetHost(h Host) {
	if !host.Install(h) {
		host.Warnings.Warn("loop.SetHost does nothing in a notebook: the kernel is the host")
	}
}

// CurrentHost is plumbing: it returns the host, or nil if there is none.
func CurrentHost() Host { return host.Current() }

// Caller is plumbing: it returns the innermost line of the user's code that led
// to this call. That is a cell's line in a notebook, and otherwise the first
// outside package loop and those below it. It is the zero Position if there is none.
func Caller() Position { return host.Caller() }

// TypedSource is plumbing: the source of the package's generic declarations. They
// use only its exported API, so an interpreter can instantiate them for its own types.
//
//go:embed typed.go typed_future.go typed_queue.go
var TypedSource embed.FS
