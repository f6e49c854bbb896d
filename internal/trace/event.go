// Package trace is the one account of a run, whoever scheduled it: package loop,
// the toy loop, goroutines or asyncio.
//
// An [Event] holds facts: who, on what, because of whom, when, and on which line.
// Sentences and pictures are computed from those, and nothing reads a sentence
// to learn a fact. But for Err, an event is plain data that passes through JSON.
package trace

import (
	"time"

	"github.com/loopbook/loopbook/internal/host"
)

// A Kind says what an [Event] tells of, and so which fields it sets.
//
// The ready queue can be rebuilt from the events. TaskSpawned, TaskWoken and
// CallbackQueued each add to its back; TaskStarted, TaskResumed and
// CallbackStarted each take its front. Goroutines are in no queue, and any that
// has been spawned or woken may be the next to start or resume.
type Kind string

// GoroutinesLabel is on the RunStarted of a run whose tasks are goroutines.
const GoroutinesLabel = "goroutines"

// AsyncioName is the Name on the RunStarted of a run in Python.
const AsyncioName = "asyncio"

// The kinds of event, each with the facts that it sets beside Turn and Time.
const (
	RunStarted Kind = "run started" // Label: "real" or "virtual" for the clock, "toy", or GoroutinesLabel
	// Idle means that nothing is ready, and the loop is about to wait. The next
	// event's Time says for how long it did.
	Idle       Kind = "idle"       // Timer and Due: the earliest timer, if any; Count: goroutines that are to call in
	Deadlocked Kind = "deadlocked" // Blocked, Err
	Unwinding  Kind = "unwinding"  // Cause: why the loop begins to cancel the tasks that are left
	RunEnded   Kind = "run ended"  // Err: the run's, or ErrInterrupted; Blocked: the goroutines that leak

	TaskSpawned Kind = "task spawned" // Task, Name, Cause, Pos
	TaskStarted Kind = "task started" // Task; Err and Cause if it was cancelled first, and so runs no code
	TaskPaused  Kind = "task paused"  // Task, Wait, Awaited, Timer, Pos, Held
	TaskWoken   Kind = "task woken"   // Task, Cause, Err: that of what it waited for
	// TaskResumed has the Cause of the cancellation that Err delivers, if the
	// task was asked to stop. Otherwise it repeats that of TaskWoken.
	TaskResumed     Kind = "task resumed"     // Task, Cause, Err: what its Await returns
	TaskFinished    Kind = "task finished"    // Task, Err, Cancelled, Failed, Held; also for a paused task that is ended by force
	CancelRequested Kind = "cancel requested" // Task, Cause, Pos

	TimerSet       Kind = "timer set"       // Timer, Due, Length, Purpose, Task: whose Sleep or WaitFor, Name: a callback's
	TimerFired     Kind = "timer fired"     // the same; its callback is queued next
	TimerCancelled Kind = "timer cancelled" // the same

	CallbackQueued  Kind = "callback queued"  // Callback, Purpose, Owner, Name, Internal, Cause; Length for a timer's
	CallbackStarted Kind = "callback started" // the same
	CallbackEnded   Kind = "callback ended"   // the same, and Held

	// ObjectChanged comes before the TaskWoken events that the change brings about.
	ObjectChanged Kind = "object changed" // Change, Object: as it is afterwards, Task: who took or gave, if a task, Value, Cause, Pos
	// Selected tells which case of a select was taken, before that case's ObjectChanged.
	Selected Kind = "selected" // Task, Count: the case, from 1, or 0 for the default; Wait: that case
	Raced    Kind = "raced"    // Task, Pos: of the later access; Accesses: both, the earlier first

	// Polled stands for steps of the toy loop that were left out, in each of
	// which the task only queued itself again. They end at Time.
	Polled Kind = "polled" // Task, Count

	// Printed has Task or Callback only if that printed the line itself. Cause is
	// ByTask, ByCallback, ByThread or ByOutside, or zero if nobody can tell.
	Printed   Kind = "printed"   // Text: one line with no newline, Cause, Pos
	Annotated Kind = "annotated" // Task, Label, Text, Pos
	Warned    Kind = "warned"    // Warning, Err: the error that nobody retrieved, if it is about one
)

// An Event is one thing that happened in a run. Tasks, timers, callbacks and
// objects are each numbered from 1, and 0 means none.
type Event struct {
	Kind Kind
	Turn int           // from 1; 0 before the first
	Time time.Duration // on the loop's clock

	Task     int // the task that it happened to
	Timer    int
	Callback int
	// By is the task in whose step it began, perhaps several callbacks ago. If a
	// timer began it, Timer is set in its place. Cause is more exact.
	By      int
	Awaited []int // the unfinished tasks that a paused one waits for

	Count int
	Label string
	// Text is the line or the note, in Printed and Annotated. Elsewhere it puts
	// the event's facts into English, and adds none.
	Text     string
	Internal bool // the callback is the loop's own, such as Gather's bookkeeping
	Pos      host.Position
	Err      error `json:",omitzero"`

	Due  time.Duration // on the loop's clock
	Held time.Duration // how long the step kept the loop, in real time on either clock

	Name     string        // of the task, or of the user's function that a callback calls, if it has one
	Cause    Cause         // who or what brought it about
	Wait     Wait          // what the task waits for
	Purpose  Purpose       // what the timer or callback is for
	Owner    int           // the task whose Sleep, WaitFor, Gather or the like the callback serves
	Length   time.Duration // what the timer was set for
	Change   Change        // what was done to Object
	Object   Object
	Value    string    // what was sent, received, read or written, as short text
	Blocked  []Blocked // every unfinished task, oldest first
	Warning  *Warning
	Accesses []Access `json:",omitzero"`

	// How a task ended. It is both if it added an error of its own to a cancellation.
	Cancelled, Failed bool
}

// A Cause says who or what brought something about. The loop's own callbacks
// pass a cause on: a Gather's waiter is woken by the end of its last child.
type Cause struct {
	Kind CauseKind
	// Which of these is set depends on the Kind.
	Task, Callback, Timer, Thread int
	Failed                        int // the task whose failure made a group cancel the rest
}

// A CauseKind is a kind of [Cause].
type CauseKind string

// The kinds of cause, each with the fields that it sets.
const (
	ByTask     CauseKind = "task"     // Task did it, in a step of its own
	ByCallback CauseKind = "callback" // Callback did it; Timer, if a timer queued that
	ByEnd      CauseKind = "end"      // Task has finished, now or earlier
	ByTimer    CauseKind = "timer"    // Timer is due; Task, if it is for a Sleep
	ByThread   CauseKind = "thread"   // the goroutine of Task's Blocking call, whose Object is numbered Thread
	ByOutside  CauseKind = "outside"  // any other goroutine, while the loop runs
	ByProgram  CauseKind = "program"  // the code that drives the loop, before a run or by starting it

	ByTimeout CauseKind = "timeout" // Task's WaitFor has run out; Timer, unless it was given no time
	ByWaiter  CauseKind = "waiter"  // Task was cancelled, and passed that on to what it waited for
	// ByGroup has Failed if a child failed, or if the body did, when it is Task.
	// Otherwise Task was itself cancelled.
	ByGroup CauseKind = "group" // Task's Group cancels its children, or its body

	ByMainEnd  CauseKind = "main ended" // the run is over because its main task, Task, is
	ByDeadlock CauseKind = "deadlock"   // the run is over because every task waits
	ByStop     CauseKind = "stop"       // the run is over because of EventLoop.Stop, or its context
	ByClose    CauseKind = "close"      // EventLoop.Close was called
)

// A Purpose says what a timer or a callback is for.
type Purpose string

// The purposes. All but the first are the loop's or a library's own.
const (
	CallsFunction Purpose = "function" // the user's, as CallSoon, CallLater and OnDone ask
	EndsSleep     Purpose = "sleep"
	EndsTimeout   Purpose = "timeout"
	EndsRun       Purpose = "run" // the loop hears that the main task has finished
	ServesLibrary Purpose = "library"

	// These hear that a task has finished.
	TellsGather      Purpose = "gather"
	TellsWait        Purpose = "wait"
	TellsGroup       Purpose = "group"
	TellsShield      Purpose = "shield"
	TellsAsCompleted Purpose = "as completed"
)
