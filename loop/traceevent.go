package loop

import "time"

// An EventKind says what a [TraceEvent] tells of, and so which fields it sets.
//
// The ready queue can be rebuilt from the events. TaskSpawned, TaskWoken and
// CallbackQueued each add to its back; TaskStarted, TaskResumed and
// CallbackStarted each take its front.
type EventKind string

// The kinds of event, each with the fields that it sets beside Turn and Time.
const (
	RunStarted EventKind = "run started" // Label: "real" or "virtual" for the clock, or "toy"
	Deadlocked EventKind = "deadlocked"  // Err: who waits for what
	Unwinding  EventKind = "unwinding"   // the loop begins to cancel the tasks that are left
	RunEnded   EventKind = "run ended"   // Err: the run's, or ErrInterrupted

	TaskSpawned     EventKind = "task spawned"     // Task, Text: its name, By, Pos
	TaskStarted     EventKind = "task started"     // Task, Err: set if it was cancelled first, and so runs no code
	TaskPaused      EventKind = "task paused"      // Task, Text: what it waits for, Awaited, Timer, Pos, Held
	TaskWoken       EventKind = "task woken"       // Task, By or Timer, Err; By is Task after Sleep(0)
	TaskResumed     EventKind = "task resumed"     // Task, Err: what its Await returns
	TaskFinished    EventKind = "task finished"    // Task, Err, Held; also for a paused task that is ended by force
	CancelRequested EventKind = "cancel requested" // Task, By or Timer, Pos

	TimerSet       EventKind = "timer set"       // Timer, Due, Text: what it will do, Task: whose Sleep or WaitFor, By
	TimerFired     EventKind = "timer fired"     // the same; its callback is queued next
	TimerCancelled EventKind = "timer cancelled" // the same

	CallbackQueued  EventKind = "callback queued"  // Callback, Text: what it does, Internal, By or Timer
	CallbackStarted EventKind = "callback started" // the same
	CallbackEnded   EventKind = "callback ended"   // the same, and Held

	// Polled stands for steps of the toy loop that were left out, in each of
	// which the task only queued itself again. They end at Time.
	Polled EventKind = "polled" // Task, Count

	Printed   EventKind = "printed"   // Text: one line with no newline, Task or Callback: who was running, Pos
	Annotated EventKind = "annotated" // Task, Label, Text, Pos
	Warned    EventKind = "warned"    // Text, Err: the error that nobody retrieved, if it is about one
)

// A TraceEvent is one thing that happened on a loop. Tasks, timers and callbacks
// are each numbered from 1, and 0 means none.
type TraceEvent struct {
	Kind EventKind
	Turn int           // from 1; 0 before the first
	Time time.Duration // on the loop's clock

	Task     int // the task that it happened to
	Timer    int
	Callback int
	// By is the task that brought it about, perhaps by way of callbacks. If
	// neither By nor Timer is set, the cause lay outside the loop.
	By      int
	Awaited []int // the unfinished tasks that a paused one waits for

	Count    int
	Label    string
	Text     string
	Internal bool // the callback is the loop's own, such as Gather's bookkeeping
	Pos      Position
	Err      error

	Due  time.Duration // on the loop's clock
	Held time.Duration // how long the step kept the loop, in real time on either clock
}
