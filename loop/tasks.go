package loop

import (
	"container/list"
	"slices"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// taskDetails is what a task carries that has no bearing on the order.
type taskDetails struct {
	id, idInScope int
	name          string         // the one that it was given
	tracedName    string         // Name, once an event has needed it
	origin        *host.Position // where it was spawned, if that was noted
	values        []binding
	scope         *Scope
	listed        *list.Element // among the loop's tasks
	lastSleep     *sleep

	retrieved      atomic.Bool // somebody has seen its error
	instantErrors  int32       // see outcomeOf
	killed, warned bool
}

// Finding a line costs more than a whole short task, so only a loop's first
// tasks note where they were spawned.
const tasksWithOrigin = 32

// newTask makes a task that takes after the caller.
func (l *EventLoop) newTask(c Coro, opts []TaskOption) *Task {
	need(c != nil, "a task needs a coroutine")
	t := &Task{coro: c}
	if l.inside() {
		t.scope = l.hooks.scopes.Running()
	}
	t.loop, t.source, t.id, t.values = l, t, int(l.lastTask.Add(1)), l.inheritance()
	if t.id <= tasksWithOrigin {
		if p := host.Caller(); p.Line != 0 {
			t.origin = new(p)
		} else if parent := l.current(); parent != nil {
			t.origin = parent.origin
		}
	}
	for _, opt := range opts {
		need(opt != nil, "Spawn needs options such as loop.WithName(name)")
		opt(t)
	}
	return t
}

// newSleep returns a blank sleep. It reuses the last if that ran to its end, so
// that sleeping allocates nothing. A cancelled one's timer may still be queued.
func (t *Task) newSleep() *sleep {
	s := t.lastSleep
	if s == nil || s.err != nil || !s.done.Load() {
		t.lastSleep = &sleep{future: future{loop: t.loop}, task: t}
		return t.lastSleep
	}
	s.done.Store(false)
	s.timer.spent.Store(false)
	return s
}

// register lists t among the loop's tasks, or finishes it if the loop has closed.
func (l *EventLoop) register(t *Task) bool {
	if l.closed {
		t.complete(ErrClosed)
		l.warn(t.warning(trace.NeverRuns), nil)
		return false
	}
	t.listed = l.tasks.PushBack(t)
	if t.scope != nil {
		t.scope.admit(t)
	}
	return true
}

// unregister is called as t finishes with err.
func (l *EventLoop) unregister(t *Task, err error) {
	l.tasks.Remove(t.listed)
	t.listed, t.awaiting, t.lastSleep = nil, nil, nil
	l.hooks.finished(t, err)
	if isFailure(err) {
		l.noteFailure(t)
	}
}

// Tasks returns the loop's unfinished tasks, oldest first. Call it from inside
// the loop, or while the loop is not running.
func (l *EventLoop) Tasks() []*Task {
	if s := l.isolatingScope(); s != nil {
		return s.Tasks()
	}
	return l.allTasks()
}

func (l *EventLoop) allTasks() (tasks []*Task) {
	for e := l.tasks.Front(); e != nil; e = e.Next() {
		tasks = append(tasks, e.Value.(*Task))
	}
	return tasks
}

func unfinished(tasks []*Task) []*Task {
	return slices.DeleteFunc(slices.Clone(tasks), (*Task).Done)
}

// Loop returns the loop that the task belongs to.
func (t *Task) Loop() *EventLoop {
	if t == nil || t.loop == nil {
		panic(phrase.Sprintf("loop: this is no task: a coroutine gets its task from loop.Run or Spawn, as its parameter t"))
	}
	return t.loop
}

// ID numbers the tasks of a loop from 1, in the order in which they were spawned.
func (t *Task) ID() int {
	if t.scope != nil && t.scope == t.loop.isolatingScope() {
		return t.idInScope
	}
	return t.id
}
