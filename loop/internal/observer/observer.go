// Package observer turns what a loop does into events. It keeps its own copy of
// the ready queue, and works out the cause of each event, so that the loop
// carries nothing for its sake.
package observer

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/fifo"
)

// A Loop is what an observer asks of the loop that it observes.
type Loop struct {
	Turn      func() int
	Now       func() time.Duration
	Inside    func() bool // the caller is the loop, or its running task
	Expecting func() bool // other goroutines are at work for the loop
}

// An Observer is for use inside its loop, except where a method says otherwise.
type Observer struct {
	loop   Loop
	serial uint64 // among all observers
	sinks  []func(trace.Event)
	traces []*trace.Trace

	ready     fifo.Queue[*trace.Event] // how each entry of the ready queue got there
	running   *trace.Event             // and how the one that runs did
	stepBegan time.Time

	cause     trace.Cause // of whatever happens now
	by, timer int         // the task or timer that began it
	cancels   map[int]cancellation
	dropped   map[int]bool // the timers that were cancelled after they had fired

	callbacks, objects int
	idling             *trace.Event // the last event, if it was Idle
	threads            sync.Map     // goroutine -> trace.Cause
}

// A cancellation says why a task was asked to stop.
type cancellation struct {
	undelivered trace.Cause   // the first request since its last step began
	standing    []trace.Cause // the requests that have not been withdrawn, oldest first
}

var serials atomic.Uint64

// New returns an observer with nobody to tell yet.
func New(l Loop) *Observer {
	return &Observer{loop: l, serial: serials.Add(1), cause: program, cancels: map[int]cancellation{}, dropped: map[int]bool{}}
}

var program = trace.Cause{Kind: trace.ByProgram}

// Tell has f called with each event.
func (o *Observer) Tell(f func(trace.Event)) { o.sinks = append(o.sinks, f) }

// Record has each event added to tr, and what is printed.
func (o *Observer) Record(tr *trace.Trace) {
	o.sinks, o.traces = append(o.sinks, tr.Add), append(o.traces, tr)
}

// Emit stamps e with the turn and the time, and passes it on.
func (o *Observer) Emit(e *trace.Event) {
	e.Turn, e.Time, o.idling = o.loop.Turn(), o.loop.Now(), nil
	for _, sink := range o.sinks {
		sink(*e)
	}
}

// Caller looks up the user's line, if a trace will keep it: it is the costly part of an event.
func (o *Observer) Caller() host.Position {
	if slices.ContainsFunc(o.traces, trace.HasRoom) {
		return host.Caller()
	}
	return host.Position{}
}

// Because makes c the cause of what happens, until restore is called.
func (o *Observer) Because(c trace.Cause) (restore func()) {
	before := o.cause
	o.cause = c
	return func() { o.cause = before }
}

// A Tag gives an object its number. The zero value has none yet.
type Tag struct {
	observer uint64
	id       int
}

// Number returns the number of tag's object, or 0 for a nil observer.
func (o *Observer) Number(tag *Tag) int {
	if o == nil {
		return 0
	}
	if tag.observer != o.serial {
		o.objects++
		*tag = Tag{o.serial, o.objects}
	}
	return tag.id
}

// Queued emits e, which adds to the ready queue. It keeps a Cause that e has.
func (o *Observer) Queued(e *trace.Event) {
	if e.Timer == 0 {
		e.By, e.Timer = o.by, o.timer
	}
	switch {
	case e.Cause.Kind != "":
	case o.cause == trace.Cause{Kind: trace.ByWaiter, Task: e.Task}: // its own cancellation wakes it
		e.Cause = o.cancels[e.Task].undelivered
	default:
		e.Cause = o.cause
	}
	if e.Kind == trace.CallbackQueued {
		o.callbacks++
		e.Callback = o.callbacks
	}
	o.ready.Push(e)
	o.Emit(e)
}

// Begin says that the first entry of the ready queue runs.
func (o *Observer) Begin() {
	e := o.ready.Pop()
	o.running, o.stepBegan = e, time.Now()
	if e.Kind != trace.CallbackQueued {
		o.cause, o.by, o.timer = trace.Cause{Kind: trace.ByTask, Task: e.Task}, e.Task, 0
		return
	}
	o.cause, o.by, o.timer = e.Cause, e.By, e.Timer
	switch e.Purpose {
	case trace.CallsFunction, trace.ServesLibrary:
		o.cause = trace.Cause{Kind: trace.ByCallback, Callback: e.Callback, Timer: e.Cause.Timer}
	case trace.EndsTimeout:
		o.cause = trace.Cause{Kind: trace.ByTimeout, Task: e.Owner, Timer: e.Timer}
	default:
	}
	e.Kind, e.Internal = trace.CallbackStarted, e.Internal || o.dropped[e.Cause.Timer] && e.Cause.Kind == trace.ByTimer
	delete(o.dropped, e.Cause.Timer)
	o.Emit(e)
}

// End says that the running entry is over.
func (o *Observer) End() {
	if e := o.running; e.Kind == trace.CallbackStarted {
		e.Kind, e.Held = trace.CallbackEnded, o.Held()
		o.Emit(e)
	}
	o.running, o.cause, o.by, o.timer = nil, program, 0, 0
}

// Held returns how long the running entry has kept the loop.
func (o *Observer) Held() time.Duration { return time.Since(o.stepBegan) }

// Resumed says that the running task's step begins with err, and whether that
// is a cancellation which the task was asked for.
func (o *Observer) Resumed(err error, asked bool) {
	queued := o.running
	e := &trace.Event{Kind: trace.TaskResumed, Task: queued.Task, Err: err, Cause: queued.Cause}
	if queued.Kind == trace.TaskSpawned {
		e.Kind, e.Cause = trace.TaskStarted, trace.Cause{}
	}
	if c := o.cancels[e.Task]; c.undelivered.Kind != "" {
		if asked {
			e.Cause = c.undelivered
		}
		o.cancels[e.Task] = cancellation{standing: c.standing}
	}
	o.Emit(e)
	o.stepBegan = time.Now()
}

// Finished emits e, which tells of a task's end.
func (o *Observer) Finished(e *trace.Event) {
	delete(o.cancels, e.Task)
	o.Emit(e)
}

// CancelRequested says that task is asked to stop, which makes so many requests
// that stand. Any that were withdrawn with no word count as the latest.
func (o *Observer) CancelRequested(task, standing int, pos host.Position) {
	c := o.cancels[task]
	if standing == 1 || c.undelivered.Kind == "" {
		c.undelivered = o.cause
	}
	c.standing = append(c.standing[:min(len(c.standing), standing-1)], o.cause)
	o.cancels[task] = c
	o.Emit(&trace.Event{Kind: trace.CancelRequested, Task: task, By: o.by, Timer: o.timer, Cause: o.cause, Pos: pos})
}

// Withdrawn says that the request which had this cause no longer stands.
func (o *Observer) Withdrawn(task int, cause trace.Cause) {
	c := o.cancels[task]
	if i := slices.Index(c.standing, cause); i >= 0 {
		c.standing = slices.Delete(c.standing, i, i+1)
		o.cancels[task] = c
	}
}

// LastCancel returns the cause of the latest of so many requests that stand.
func (o *Observer) LastCancel(task, standing int) trace.Cause {
	causes := o.cancels[task].standing
	return causes[min(len(causes), standing)-1]
}

// Timer emits e, which tells of a timer.
func (o *Observer) Timer(e *trace.Event) {
	e.By = o.by
	o.Emit(e)
}

// Dropped says that a timer which has fired is cancelled, so that its callback will call nothing.
func (o *Observer) Dropped(timer int) { o.dropped[timer] = true }

// Changed emits e, which tells of an object.
func (o *Observer) Changed(e *trace.Event) {
	e.Kind, e.Cause, e.By, e.Pos = trace.ObjectChanged, o.cause, o.by, o.Caller()
	o.Emit(e)
}

// Idle emits e, unless the loop only goes on with the wait that it has told of.
func (o *Observer) Idle(e *trace.Event) {
	if last := o.idling; last == nil || last.Count != e.Count {
		o.Emit(e)
		o.idling = e
	}
}

// Forget empties the copy of the ready queue, as the loop has the queue itself.
func (o *Observer) Forget() {
	o.ready.Clear()
	clear(o.cancels)
	o.running, o.cause, o.by, o.timer = nil, program, 0, 0
}
