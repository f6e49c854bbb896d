package loop

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
)

// Observe calls f with each scheduling event as it happens, on the loop. A loop
// that nobody observes builds no events. To keep them, use [Record]; only then
// do they carry a Pos.
func Observe(f func(TraceEvent)) Option {
	return func(l *EventLoop) {
		o := l.observed()
		o.sinks = append(o.sinks, f)
	}
}

// Record adds the loop's events to trace. In a notebook, the lines that are
// printed while the loop runs are added too.
func Record(trace *Trace) Option {
	return func(l *EventLoop) {
		o := l.observed()
		o.sinks, o.traces = append(o.sinks, trace.Add), append(o.traces, trace)
	}
}

// Annotate pins a note on the task, at this moment, for whoever observes the
// loop. The label sorts notes into kinds, such as "replayed".
func (t *Task) Annotate(label, text string) {
	if o := t.Loop().observer; o != nil {
		o.emit(TraceEvent{Kind: Annotated, Task: t.id, Label: label, Text: text, Pos: o.caller()})
	}
}

// An observer turns what the loop does into events. It keeps its own notes on
// the ready queue, so that the loop carries nothing for its sake.
type observer struct {
	loop   *EventLoop
	sinks  []func(TraceEvent)
	traces []*Trace

	pending      []TraceEvent // how each entry of the ready queue got there
	cause        cause        // of whatever happens now
	lastCallback int
	stepBegan    time.Time
	unwinds      bool
}

// A cause is the task or timer that something goes back to, through any callbacks.
type cause struct{ task, timer int }

func (l *EventLoop) observed() *observer {
	if l.observer == nil {
		l.observer = &observer{loop: l}
	}
	return l.observer
}

func (o *observer) emit(e TraceEvent) {
	e.Turn, e.Time = o.loop.turns, o.loop.Now()
	for _, sink := range o.sinks {
		sink(e)
	}
}

// caller looks up the user's line, if a trace will keep it: it is the costly
// part of an event.
func (o *observer) caller() Position {
	if slices.ContainsFunc(o.traces, trace.HasRoom) {
		return Caller()
	}
	return Position{}
}

// tap copies printed lines to the traces until stop is called.
func (o *observer) tap() (stop func()) {
	var stops []func()
	for _, trace := range o.traces {
		stops = append(stops, trace.Listen(o.loop.Now))
	}
	return func() {
		for _, stop := range slices.Backward(stops) {
			stop()
		}
	}
}

func (o *observer) runStarted() {
	e := TraceEvent{Kind: RunStarted, Label: "real"}
	if o.loop.virtual {
		e.Label = "virtual"
	}
	o.emit(e)
}

func (o *observer) unwinding() {
	if !o.unwinds {
		o.unwinds = true
		o.emit(TraceEvent{Kind: Unwinding})
	}
}

func (o *observer) queued(j job, from *future) {
	e := TraceEvent{By: o.cause.task, Timer: o.cause.timer}
	switch t, isTask := j.(*Task); {
	case !isTask:
		o.lastCallback++
		e.Kind, e.Callback, e.Text, e.Internal = CallbackQueued, o.lastCallback, j.describe(from), !isUsersCallback(j)
		if timer, ok := j.(*Timer); ok {
			e.By, e.Timer = 0, timer.id
		}
	case t.carrier == nil:
		e.Kind, e.Task, e.Text, e.Pos = TaskSpawned, t.id, t.Name(), o.caller()
	default:
		e.Kind, e.Task = TaskWoken, t.id
		if from != nil {
			e.Err = from.err
		}
	}
	o.pending = append(o.pending, e)
	o.emit(e)
}

func isUsersCallback(j job) bool {
	if timer, ok := j.(*Timer); ok {
		j = timer.job
	}
	c, ok := j.(*callback)
	return ok && !c.internal
}

// run runs the first entry of the ready queue.
func (o *observer) run(first entry) {
	e := o.pending[0]
	o.pending = o.pending[1:]
	o.stepBegan = time.Now()
	if e.Kind == CallbackQueued {
		o.cause = cause{e.By, e.Timer}
		e.Kind = CallbackStarted
		o.emit(e)
		first.job.run(first.from)
		e.Kind, e.Held = CallbackEnded, time.Since(o.stepBegan)
		o.emit(e)
	} else {
		o.cause = cause{task: e.Task}
		first.job.run(first.from)
	}
	o.cause = cause{}
}

func (o *observer) stepping(t *Task) {
	e := TraceEvent{Kind: TaskResumed, Task: t.id, Err: t.wakeErr}
	if t.carrier == nil {
		e.Kind = TaskStarted
	}
	o.emit(e)
	o.stepBegan = time.Now()
}

func (o *observer) paused(t *Task) {
	r := t.reason()
	e := TraceEvent{Kind: TaskPaused, Task: t.id, Text: r.text, Timer: r.timer, Pos: o.caller(), Held: time.Since(o.stepBegan)}
	for _, awaited := range r.tasks {
		e.Awaited = append(e.Awaited, awaited.id)
	}
	o.emit(e)
}

func (o *observer) finished(t *Task, err error) {
	e := TraceEvent{Kind: TaskFinished, Task: t.id, Err: err}
	if !t.killed {
		e.Held = time.Since(o.stepBegan)
	}
	o.emit(e)
}

func (o *observer) cancelRequested(t *Task) {
	e := TraceEvent{Kind: CancelRequested, Task: t.id, By: o.cause.task, Timer: o.cause.timer}
	if t.loop.current() != nil {
		e.Pos = o.caller()
	}
	o.emit(e)
}

func (o *observer) timer(kind EventKind, tm *Timer) {
	e := TraceEvent{Kind: kind, Timer: tm.id, Due: tm.due, By: o.cause.task, Text: tm.describe(nil)}
	switch j := tm.job.(type) {
	case *nap:
		e.Task = j.task.id
	case *timeout:
		e.Task = j.task.id
	}
	o.emit(e)
}
