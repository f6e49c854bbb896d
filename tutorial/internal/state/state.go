// Package state computes what a scheduler holds at each moment of a run, from the
// run's events alone. It knows no words and no scheduler.
package state

import (
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
)

// A State is a run as it stands after the events that it has been given.
type State struct {
	Tasks   []*Task        // oldest first
	Ready   []*trace.Event // the ready queue, as the events by which its entries got there
	Pending map[int]*Timer // the timers that have yet to fire
	Objects []*Object      // in the order of first use; futures and threads are left out
	Output  []string
	// Goroutines says that the tasks are goroutines. Ready is then no queue: any of them may run next.
	Goroutines bool

	tasks   map[int]*Task
	timers  map[int]*Timer
	objects map[int]*Object
	steps   int // how many entries have been taken from the ready queue
}

// A Task is what is known of one.
type Task struct {
	ID      int
	Queued  int // how often it is in the ready queue: the toy loop can hold it twice
	Running bool
	End     *trace.Event // its TaskFinished, or nil
	// When it last paused, and when it ended, as counts of the steps begun by then.
	PausedAt, EndedAt int

	// These tell of its last pause, until it runs again.
	Wait    trace.Wait
	Awaited []int
	Call    string        // the simulated I/O that the wait stands for
	FreedBy trace.Change  // what its waker had just done to the object that it waited on
	Cancels []trace.Cause // the requests to stop that it has not yet heard
	Alarms  int           // how often a timer of its own has woken it

	nextCall string
}

// Ended reports whether the task is over.
func (t *Task) Ended() bool { return t.End != nil }

// Waiting reports whether the task is paused, and nothing has woken it.
func (t *Task) Waiting() bool { return t.Wait.Kind != "" && t.Queued == 0 && !t.Running && !t.Ended() }

// A Timer is the event that set one.
type Timer struct {
	*trace.Event
	Call string // the simulated I/O that it stands for
}

// An Object is a lock, a queue or the like, as it is now.
type Object struct {
	trace.Object
	// Values are the events that put there what a channel holds, oldest first, or a variable's last use.
	Values []*trace.Event

	change  trace.Change // the last that could wake a task
	changed int          // in which step
}

// CallLabel is on the note by which package explore says that a task's next Sleep stands for I/O.
const CallLabel = "I/O"

// New returns the state before a run.
func New() *State {
	return &State{Pending: map[int]*Timer{}, tasks: map[int]*Task{}, timers: map[int]*Timer{}, objects: map[int]*Object{}}
}

// Task never returns nil, because a trace may begin in the middle of a run.
func (s *State) Task(id int) *Task {
	if s.tasks[id] == nil {
		s.tasks[id] = &Task{ID: id}
		s.Tasks = append(s.Tasks, s.tasks[id])
	}
	return s.tasks[id]
}

// Timer returns a timer, pending or not, or nil if none such was set.
func (s *State) Timer(id int) *Timer { return s.timers[id] }

// Object returns one of Objects, or nil.
func (s *State) Object(id int) *Object { return s.objects[id] }

// Waiting returns the tasks that wait, oldest first.
func (s *State) Waiting() []*Task {
	return slices.DeleteFunc(slices.Clone(s.Tasks), func(t *Task) bool { return !t.Waiting() })
}

// Apply moves on by one event, which it keeps.
func (s *State) Apply(e *trace.Event) {
	switch e.Kind {
	case trace.RunStarted:
		s.Goroutines = e.Label == trace.GoroutinesLabel
	case trace.TaskSpawned:
		s.Task(e.Task).Queued++
		s.Ready = append(s.Ready, e)
	case trace.TaskWoken:
		s.wake(e)
	case trace.CallbackQueued:
		s.Ready = append(s.Ready, e)
	case trace.TaskStarted, trace.TaskResumed:
		s.take(e)
		t := s.Task(e.Task)
		t.Running, t.Cancels = true, nil
	case trace.CallbackStarted:
		s.take(e)
	case trace.TaskPaused:
		t := s.Task(e.Task)
		t.Running, t.Wait, t.Awaited, t.FreedBy = false, e.Wait, e.Awaited, ""
		t.Call, t.nextCall, t.PausedAt = t.nextCall, "", s.steps
		s.see(e.Wait.Object)
		for _, c := range e.Wait.Cases {
			s.see(c.Object)
		}
	case trace.TaskFinished:
		t := s.Task(e.Task)
		t.Running, t.End, t.EndedAt = false, e, s.steps
	case trace.CancelRequested:
		s.Task(e.Task).Cancels = append(s.Task(e.Task).Cancels, e.Cause)
	case trace.TimerSet:
		timer := &Timer{Event: e}
		if e.Purpose == trace.EndsSleep && e.Task != 0 {
			timer.Call = s.Task(e.Task).nextCall
		}
		s.timers[e.Timer], s.Pending[e.Timer] = timer, timer
	case trace.TimerFired, trace.TimerCancelled:
		delete(s.Pending, e.Timer)
	case trace.ObjectChanged:
		s.change(e)
	case trace.Printed:
		s.Output = append(s.Output, e.Text)
	case trace.Annotated:
		if e.Label == CallLabel {
			s.Task(e.Task).nextCall = e.Text
		}
	default:
	}
}

func (s *State) wake(e *trace.Event) {
	t := s.Task(e.Task)
	t.Queued++
	s.Ready = append(s.Ready, e)
	if e.Cause.Timer != 0 && e.Cause.Task == e.Task {
		t.Alarms++
	}
	if o := s.objects[t.Wait.Object.ID]; o != nil && o.changed == s.steps {
		t.FreedBy = o.change
	}
}

func (s *State) change(e *trace.Event) {
	o := s.see(e.Object)
	if o == nil || e.Change == trace.Acquired || e.Change == trace.Shared {
		return
	}
	o.change, o.changed = e.Change, s.steps
	switch {
	case o.Kind == trace.Variable:
		o.Values = []*trace.Event{e}
	case o.Kind == trace.Channel && e.Change == trace.Put:
		o.Values = append(o.Values, e)
	case o.Kind == trace.Channel && e.Change == trace.Got && len(o.Values) > o.Level: // or else it was there before the run
		o.Values = o.Values[1:]
	}
}

// take begins a step. An event loop gives it to the front of the queue.
func (s *State) take(e *trace.Event) {
	s.steps++
	if s.Goroutines {
		s.Ready = slices.DeleteFunc(s.Ready, func(ready *trace.Event) bool { return ready.Task == e.Task })
		s.Task(e.Task).Queued = 0
		return
	}
	if len(s.Ready) == 0 {
		return
	}
	if first := s.Ready[0]; first.Kind != trace.CallbackQueued {
		s.Task(first.Task).Queued--
	}
	s.Ready = s.Ready[1:]
}

// see takes note of how an object stands, if it is one that lasts.
func (s *State) see(now trace.Object) *Object {
	if now.ID == 0 || now.Kind == trace.Future || now.Kind == trace.Thread {
		return nil
	}
	if s.objects[now.ID] == nil {
		s.objects[now.ID] = &Object{}
		s.Objects = append(s.Objects, s.objects[now.ID])
	}
	s.objects[now.ID].Object = now
	return s.objects[now.ID]
}
