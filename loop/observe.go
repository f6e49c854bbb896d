package loop

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/clock"
	"github.com/loopbook/loopbook/loop/internal/explain"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// Observe calls f with each scheduling event as it happens, on the loop. A loop
// that nobody observes builds no events. To keep them, use [Record]; only then
// do they carry a Pos.
func Observe(f func(TraceEvent)) Option {
	need(f != nil, "Observe needs a function")
	return func(l *EventLoop) { l.observed().Tell(f) }
}

// Record adds the loop's events to trace. In a notebook, the lines that are
// printed while the loop runs are added too.
func Record(trace *Trace) Option {
	need(trace != nil, "Record needs a trace, such as new(loop.Trace)")
	return func(l *EventLoop) { l.observed().Record(trace) }
}

// Annotate pins a note on the task, at this moment, for whoever observes the
// loop. The label sorts notes into kinds, such as "replayed".
func (t *Task) Annotate(label, text string) {
	if o := t.Loop().hooks.observer; o != nil {
		o.Emit(&trace.Event{Kind: trace.Annotated, Task: t.id, Label: label, Text: text, Pos: o.Caller()})
	}
}

func (l *EventLoop) observed() *observer.Observer {
	if l.hooks.observer == nil {
		l.hooks.observer = observer.New(observer.Loop{
			Turn: func() int { return l.turns }, Now: l.clock.Now, Inside: l.inside, Expecting: l.inbox.Expecting,
		})
	}
	return l.hooks.observer
}

func (l *EventLoop) clockName() string {
	if l.clock.Virtual {
		return "virtual"
	}
	return "real"
}

// observedRuns lists the observed loops that are running, in the order in which
// they began. A lock or a queue belongs to no loop, and finds its observer here.
var observedRuns struct {
	any   atomic.Bool
	mu    sync.Mutex
	loops []*EventLoop
}

// announce lets prints and objects reach the loop's observer, until stop is called.
func (l *EventLoop) announce() (stop func()) {
	update := func(change func([]*EventLoop) []*EventLoop) {
		observedRuns.mu.Lock()
		defer observedRuns.mu.Unlock()
		observedRuns.loops = change(observedRuns.loops)
		observedRuns.any.Store(len(observedRuns.loops) > 0)
	}
	update(func(loops []*EventLoop) []*EventLoop { return append(loops, l) })
	stopListening := l.hooks.observer.Listen()
	return func() {
		stopListening()
		update(func(loops []*EventLoop) []*EventLoop {
			return slices.DeleteFunc(loops, func(other *EventLoop) bool { return other == l })
		})
	}
}

// callersObservedLoop returns the innermost observed loop that the caller is inside.
func callersObservedLoop() *EventLoop {
	observedRuns.mu.Lock()
	defer observedRuns.mu.Unlock()
	for _, l := range slices.Backward(observedRuns.loops) {
		if l.inside() {
			return l
		}
	}
	return nil
}

// An object is something that tasks share and wait on, such as a Lock.
type object interface {
	// state describes it as l sees it.
	state(l *EventLoop) trace.Object
}

// changed tells the caller's observer, if it has one, what it has done to obj.
// It was done for task, or with nil for the caller.
func changed(obj object, change trace.Change, task *Task) {
	if observedRuns.any.Load() {
		observeChange(obj, change, task)
	}
}

func observeChange(obj object, change trace.Change, task *Task) {
	l := callersObservedLoop()
	if l == nil {
		return
	}
	e := &trace.Event{Change: change, Object: obj.state(l)}
	if task == nil {
		task = l.current()
	}
	if task != nil {
		e.Task = l.refer(task).ID
	}
	l.hooks.observer.Changed(e)
}

// refer names t for l's events.
func (l *EventLoop) refer(t *Task) trace.TaskRef {
	if t.loop != l {
		return trace.TaskRef{Name: t.Name(), Finished: t.Done()}
	}
	if t.tracedName == "" {
		t.tracedName = t.Name()
	}
	return trace.TaskRef{ID: t.id, Name: t.tracedName, Finished: t.Done()}
}

func ids(tasks []*Task) (all []int) {
	for _, t := range tasks {
		all = append(all, t.id)
	}
	return all
}

func (l *EventLoop) observeQueued(j job, from *future) {
	o, e := l.hooks.observer, new(trace.Event)
	if from != nil && from.source != nil {
		e.Cause = trace.Cause{Kind: trace.ByEnd, Task: l.refer(from.source).ID}
	}
	switch t, isTask := j.(*Task); {
	case !isTask:
		e.Kind = trace.CallbackQueued
		if owner := l.describeJob(j, e); owner != nil {
			e.Owner = owner.id
		}
		if e.Internal = e.Purpose != trace.CallsFunction; e.Timer != 0 {
			e.Cause = trace.Cause{Kind: trace.ByTimer, Timer: e.Timer, Task: e.Owner}
		}
	case !t.stack.Started():
		e.Kind, e.Task, e.Name, e.Pos = trace.TaskSpawned, t.id, l.refer(t).Name, o.Caller()
		e.Text = e.Name
	default:
		e.Kind, e.Task = trace.TaskWoken, t.id
		if from != nil {
			e.Err = from.err
		}
		if _, promise := t.awaiting.(*Promise); promise && t.isCaller() && !t.delivering {
			e.Cause = trace.Cause{Kind: trace.ByOutside} // it was completed while the task was pausing
		}
	}
	o.Queued(e)
}

// describeJob tells e what j is for, and returns the task that it serves, if any.
func (l *EventLoop) describeJob(j job, e *trace.Event) (owner *Task) {
	switch j := j.(type) {
	case scoped:
		return l.describeJob(j.job, e)
	case *Timer:
		e.Timer, e.Length = j.entry.ID, j.length
		return l.describeJob(j.job, e)
	case *callback:
		if e.Purpose, e.Name = trace.CallsFunction, host.FuncName(j.f); j.library {
			e.Purpose = trace.ServesLibrary
		}
	case *mainWaiter:
		e.Purpose = trace.EndsRun
	case *sleep:
		e.Purpose, owner = trace.EndsSleep, j.task
	case *timeout:
		e.Purpose, owner = trace.EndsTimeout, j.task
	case *gathering:
		e.Purpose, owner = trace.TellsGather, j.parent
	case *watch:
		e.Purpose, owner = trace.TellsWait, j.waiter
	case *shield:
		e.Purpose, owner = trace.TellsShield, j.waiter
	case *arrivals:
		e.Purpose, owner = trace.TellsAsCompleted, j.waiter
	case *TaskGroup:
		e.Purpose, owner = trace.TellsGroup, j.parent
	}
	var name string
	if owner != nil {
		name = l.refer(owner).Name
	}
	e.Text = explain.Callback(e, name)
	return owner
}

// describeWait tells w what the task waits for, and returns the unfinished tasks among that.
func (t *Task) describeWait(w *trace.Wait) (awaited []*Task) {
	o := t.loop.hooks.observer
	switch a := t.awaiting.(type) {
	case nil:
		w.Kind = trace.ForTurn
	case *sleep:
		w.Kind, w.Length = trace.ForSleep, a.timer.length
	case *Task:
		w.Kind, awaited = trace.ForTask, []*Task{a}
	case *shield:
		w.Kind, awaited = trace.ForShield, []*Task{a.task}
	case *gathering:
		w.Kind, awaited = trace.ForGather, a.children
	case *watch:
		kinds := [...]trace.WaitKind{AllDone: trace.ForAll, FirstDone: trace.ForFirst, FirstError: trace.ForFirstError}
		w.Kind, awaited = kinds[a.until], a.tasks
	case *arrival:
		w.Kind, awaited = trace.ForAsCompleted, a.tasks
	case *groupEnd:
		w.Kind, awaited = trace.ForGroup, a.group.children
	case *thread:
		w.Kind, w.Object.Kind, w.Object.ID = trace.ForThread, trace.Thread, o.Number(&a.tag)
	case *Promise:
		switch {
		case a.object != nil:
			w.Kind, w.Object = a.kind, a.object.state(t.loop)
		case a.Describe != nil:
			w.Kind, w.Label = trace.ForOther, a.Describe()
		default:
			w.Kind, w.Object.Kind, w.Object.ID = trace.ForFuture, trace.Future, o.Number(&a.tag)
		}
	}
	return unfinished(awaited)
}

func (t *Task) observePause() {
	o, e := t.loop.hooks.observer, new(trace.Event)
	e.Kind, e.Task, e.Pos, e.Held = trace.TaskPaused, t.id, o.Caller(), o.Held()
	awaited := t.describeWait(&e.Wait)
	e.Awaited = ids(awaited)
	e.Text = explain.Wait(&e.Wait, e.Awaited, func(id int) string {
		return t.loop.refer(awaited[slices.Index(e.Awaited, id)]).Name
	})
	if s, ok := t.awaiting.(*sleep); ok {
		e.Timer = s.timer.entry.ID
	}
	o.Emit(e)
}

func (t *Task) observeEnd(err error) {
	o, e := t.loop.hooks.observer, &trace.Event{Kind: trace.TaskFinished, Task: t.id, Err: err}
	e.Cancelled, e.Failed = isCancellation(err), isFailure(err)
	if !t.killed {
		e.Held = o.Held()
	}
	o.Finished(e)
}

func (tm *Timer) observe(kind trace.Kind) {
	e := new(trace.Event)
	e.Kind, e.Due = kind, tm.entry.Due
	if owner := tm.loop.describeJob(tm, e); owner != nil {
		e.Task = owner.id
	}
	tm.loop.hooks.observer.Timer(e)
}

func (l *EventLoop) observeIdle() {
	e := &trace.Event{Kind: trace.Idle, Count: l.inbox.Holds()}
	if due := l.timers.Earliest(); due != clock.Never {
		e.Timer, e.Due = l.timers.First().entry.ID, due
	}
	l.hooks.observer.Idle(e)
}
