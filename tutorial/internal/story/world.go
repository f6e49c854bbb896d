package story

import (
	"maps"
	"slices"

	"github.com/loopbook/loopbook/loop"
)

// A world is the state of a loop, rebuilt from its events.
type world struct {
	tasks  map[int]*task
	queue  []loop.TraceEvent // how each entry of the ready queue got there
	timers map[int]loop.TraceEvent
}

type task struct {
	queued  int // the toy loop can hold a task twice
	done    bool
	wait    string // what it paused for
	awaited []int
	io      string // the name of the I/O that its next Sleep stands for
	alarms  int    // how often a timer has woken it
}

// ioLabel is how package explore names a simulated call.
const ioLabel = "I/O"

func newWorld() *world { return &world{tasks: map[int]*task{}, timers: map[int]loop.TraceEvent{}} }

// task never returns nil, because a trace may begin in the middle of a run.
func (w *world) task(id int) *task {
	if w.tasks[id] == nil {
		w.tasks[id] = &task{}
	}
	return w.tasks[id]
}

func (w *world) apply(e loop.TraceEvent) {
	switch e.Kind {
	case loop.TaskSpawned, loop.TaskWoken:
		t := w.task(e.Task)
		t.queued++
		if e.Timer != 0 && e.Kind == loop.TaskWoken {
			t.alarms++
		}
		w.queue = append(w.queue, e)
	case loop.CallbackQueued:
		w.queue = append(w.queue, e)
	case loop.TaskStarted, loop.TaskResumed, loop.CallbackStarted:
		if len(w.queue) > 0 {
			if first := w.queue[0]; first.Kind != loop.CallbackQueued {
				w.task(first.Task).queued--
			}
			w.queue = w.queue[1:]
		}
	case loop.Annotated:
		if e.Label == ioLabel {
			w.task(e.Task).io = e.Text
		}
	case loop.TaskPaused:
		t := w.task(e.Task)
		if t.wait, t.awaited = e.Text, e.Awaited; t.io != "" {
			t.wait, t.io = w.timers[e.Timer].Label, ""
		}
	case loop.TaskFinished:
		w.task(e.Task).done = true
	case loop.TimerSet:
		if e.Task != 0 && w.task(e.Task).io != "" {
			e.Label = describeIO(w.task(e.Task).io, e)
		}
		w.timers[e.Timer] = e
	case loop.TimerFired, loop.TimerCancelled:
		delete(w.timers, e.Timer)
	default:
	}
}

func (t *task) state() State {
	switch {
	case t.queued > 0:
		return Ready
	case t.done || t.wait == "":
		return Absent
	}
	return Waiting
}

// waiting returns the tasks that wait, oldest first.
func (w *world) waiting() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.tasks)), func(id int) bool { return w.tasks[id].state() != Waiting })
}
