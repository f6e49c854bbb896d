package trace

import (
	"time"

	"github.com/loopbook/loopbook/internal/host"
)

// A Wait is what a paused task waits for.
type Wait struct {
	Kind WaitKind
	// Object is as it was when the task paused. Follow ObjectChanged for later.
	Object Object
	Length time.Duration // of a Sleep
	Label  string        // for ForOther: the user's or a library's own words, to follow "waits for"
	Cases  []Wait        // of a select
}

// A WaitKind is a kind of [Wait].
type WaitKind string

// The kinds of wait.
const (
	ForTurn  WaitKind = "turn"  // Sleep(0): only its next turn
	ForSleep WaitKind = "sleep" // the event's Timer
	ForPush  WaitKind = "push"  // a toy task that yielded nil: somebody has to queue it

	// These wait for the event's Awaited tasks.
	ForTask        WaitKind = "task"
	ForShield      WaitKind = "shield"
	ForGather      WaitKind = "gather"
	ForAll         WaitKind = "all done"
	ForFirst       WaitKind = "first done"
	ForFirstError  WaitKind = "first error"
	ForGroup       WaitKind = "group"
	ForAsCompleted WaitKind = "as completed"

	// These wait on Object.
	ForFuture    WaitKind = "future"
	ForThread    WaitKind = "thread"
	ForLock      WaitKind = "lock"
	ForReadLock  WaitKind = "read lock"
	ForPermit    WaitKind = "permit"
	ForEvent     WaitKind = "event"
	ForValue     WaitKind = "value" // to get from a queue, or receive from a channel
	ForRoom      WaitKind = "room"  // to put in a queue, or send on a channel
	ForJoin      WaitKind = "join"  // until a queue or a WaitGroup has nothing Unfinished
	ForCondition WaitKind = "condition"
	ForBarrier   WaitKind = "barrier"

	ForSelect WaitKind = "select" // any of Cases
	ForOther  WaitKind = "other"  // a future that describes itself, in Label
)

// An Object is something that tasks share and wait on, as it is at one moment.
type Object struct {
	Kind ObjectKind
	ID   int    // in the order of first use in the run, whatever the kind
	Name string // its variable, if the scheduler knows it

	Holders []TaskRef // of a lock; only readers can be several
	// Level counts a queue's values, a semaphore's free permits, or the tasks
	// that have arrived at a barrier. It is 1 for an event that is set.
	Level int
	// Capacity is a queue's limit, with Unlimited for none, or the permits that
	// a semaphore began with, or a barrier's parties.
	Capacity   int
	Unfinished int  // the values of a queue that await TaskDone, or a WaitGroup's count
	Closed     bool // a queue is shut down, a channel closed, or a barrier broken
}

// Unlimited is the Capacity of a queue that is never full. An unbuffered channel's is 0.
const Unlimited = -1

// An ObjectKind is a kind of [Object].
type ObjectKind string

// The kinds of object.
const (
	Future    ObjectKind = "future"
	Thread    ObjectKind = "thread" // the goroutine of one Blocking call
	Lock      ObjectKind = "lock"
	Semaphore ObjectKind = "semaphore"
	Flag      ObjectKind = "event"
	Queue     ObjectKind = "queue"
	Condition ObjectKind = "condition"
	Barrier   ObjectKind = "barrier"
	Channel   ObjectKind = "channel"
	WaitGroup ObjectKind = "wait group"
	Once      ObjectKind = "once"
	Variable  ObjectKind = "variable" // memory that goroutines share: a load is Got, and a store Put
)

// A Change is what was done to an [Object].
type Change string

// The changes.
const (
	// A lock is Acquired in its new holder's step. A permit is Acquired when it
	// is set aside for a task, which may be in the step that Released it.
	Acquired Change = "acquired"
	Shared   Change = "shared" // a lock is acquired for reading
	Released Change = "released"
	Put      Change = "put"
	Got      Change = "got"
	Added    Change = "added" // to Unfinished
	Done     Change = "done"  // taken from Unfinished
	Closed   Change = "closed"
	Set      Change = "set"
	Cleared  Change = "cleared" // an event, or a barrier that is reset
	Notified Change = "notified"
	Arrived  Change = "arrived"
	Left     Change = "left"
)

// A TaskRef names a task where its number may not be enough.
type TaskRef struct {
	ID       int // 0 for a task of another loop, such as an earlier run's
	Name     string
	Finished bool
}

// A Blocked is a task, and what it waits for at that moment.
type Blocked struct {
	Task    TaskRef
	Wait    Wait
	Awaited []int
	Pos     host.Position // of its await; a report on many tasks has it only for the first
}

// An Access is one side of a data race.
type Access struct {
	Task   TaskRef
	Pos    host.Position
	Name   string // of the variable, if it is known
	Writes bool
}

// A Warning is something that the user should know, and that no call can return.
type Warning struct {
	Kind     WarningKind
	Task     TaskRef       // whom it is about; a callback has only a Name
	Callback bool          // it is about a callback
	Spawned  host.Position // where the task was spawned, if that is known
	Pos      host.Position
	Length   time.Duration
	Count    int
	Blocked  []Blocked
}

// A WarningKind is a kind of [Warning].
type WarningKind string

// The kinds of warning, each with the fields that it sets beside Task.
const (
	Slow            WarningKind = "slow"             // a step held the loop for more than Length; Pos, if it then awaited
	Stuck           WarningKind = "stuck"            // a step has held the loop for Length, and still does
	Unretrieved     WarningKind = "unretrieved"      // a task failed, and nobody asked for its error
	MoreUnretrieved WarningKind = "more unretrieved" // so did Count more, among them Task
	CallbackPanic   WarningKind = "callback panic"
	ThreadFailed    WarningKind = "thread failed"  // Blocking work failed after Task had stopped waiting
	ThreadsLinger   WarningKind = "threads linger" // the run's end waits for Count Blocking calls
	EndedByForce    WarningKind = "ended by force" // Blocked went on after they were cancelled
	NeverRuns       WarningKind = "never runs"     // Task was spawned on a closed loop
)
