package loop

import "github.com/loopbook/loopbook/internal/trace"

// These are aliases: pictures are drawn from them, and no lesson needs them.
type (
	// A Trace is the recording of a run. Pass one to [Record]; the zero value is ready to use.
	Trace = trace.Trace
	// A TraceEvent is one thing that happened on a loop, as facts.
	TraceEvent = trace.Event
	// An EventKind says what a [TraceEvent] tells of, and so which fields it sets.
	EventKind = trace.Kind
)

// DefaultTraceLimit is how many events a [Trace] keeps, unless it is told otherwise.
const DefaultTraceLimit = trace.DefaultLimit

// The kinds of event. There are also "idle" and "object changed"; docs/loop.md lists the facts of each.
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
