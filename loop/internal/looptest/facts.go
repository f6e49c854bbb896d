package looptest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/loopbook/loopbook/internal/trace"
)

// An account is what the events so far have established.
type account struct {
	running    trace.Event           // how the step began
	last       map[int]trace.Event   // each task's last pause, or its end
	cancels    map[int][]trace.Cause // of each task
	fired      map[int]trace.Event   // by timer
	objects    map[int]trace.Object  // as last changed
	deadlocked bool
}

// checkFacts fails the test unless each cause is borne out by the events before
// it, and each object's state by the changes that were told of.
func checkFacts(t testing.TB, events []trace.Event) {
	t.Helper()
	a := account{
		last: map[int]trace.Event{}, cancels: map[int][]trace.Cause{}, fired: map[int]trace.Event{},
		objects: map[int]trace.Object{},
	}
	for i, e := range events {
		if !a.bearsOut(&e) {
			t.Fatalf("event %d is not borne out by those before it: %+v", i, e)
		}
		switch e.Kind {
		case trace.TaskStarted, trace.TaskResumed, trace.CallbackStarted:
			a.running = e
		case trace.TaskPaused, trace.TaskFinished:
			a.last[e.Task] = e
		case trace.CancelRequested:
			a.cancels[e.Task] = append(a.cancels[e.Task], e.Cause)
		case trace.TimerFired:
			a.fired[e.Timer] = e
		case trace.ObjectChanged:
			a.objects[e.Object.ID] = e.Object
		case trace.Deadlocked:
			a.deadlocked = true
		default:
		}
	}
}

func (a *account) bearsOut(e *trace.Event) bool {
	switch e.Kind {
	case trace.TaskSpawned, trace.TaskWoken, trace.CallbackQueued, trace.CancelRequested, trace.Unwinding:
		askedAgain := e.Kind == trace.CancelRequested && slices.Contains(a.cancels[e.Task], e.Cause) // by its Group
		return askedAgain || a.bearsOutCause(e)
	case trace.TaskResumed:
		stopsTask := slices.Contains([]trace.CauseKind{trace.ByTimeout, trace.ByGroup, trace.ByMainEnd, trace.ByDeadlock}, e.Cause.Kind)
		return e.Cause.Kind != "" && (!stopsTask || slices.Contains(a.cancels[e.Task], e.Cause))
	case trace.TaskPaused:
		now := e.Wait.Object
		known, changed := a.objects[now.ID]
		if len(now.Holders) == 1 && len(known.Holders) == 1 {
			known.Holders = []trace.TaskRef{known.Holders[0]}
			known.Holders[0].Finished = a.last[known.Holders[0].ID].Kind == trace.TaskFinished
		}
		return e.Wait.Kind != "" && (!changed || reflect.DeepEqual(known, now))
	case trace.ObjectChanged:
		return a.bearsOutCause(e) && a.bearsOutChange(e)
	default:
		return true
	}
}

func (a *account) bearsOutCause(e *trace.Event) bool {
	c := e.Cause
	switch task := a.last[c.Task]; c.Kind {
	case trace.ByTask:
		wokeItself := e.Kind == trace.TaskWoken && e.Task == c.Task
		return a.running.Task == c.Task && (!wokeItself || task.Wait.Kind == trace.ForTurn || slices.Contains(a.cancels[e.Task], c))
	case trace.ByCallback:
		return a.running.Callback == c.Callback && !a.running.Internal
	case trace.ByEnd, trace.ByMainEnd:
		return task.Kind == trace.TaskFinished
	case trace.ByTimer:
		return a.fired[c.Timer].Timer != 0 && a.fired[c.Timer].Task == c.Task
	case trace.ByTimeout:
		return c.Timer == 0 || a.fired[c.Timer].Purpose == trace.EndsTimeout && a.fired[c.Timer].Task == c.Task
	case trace.ByWaiter:
		return len(a.cancels[c.Task]) > 0 && (e.Kind != trace.CancelRequested || slices.Contains(task.Awaited, e.Task))
	case trace.ByGroup:
		return c.Failed == 0 || c.Failed == c.Task || a.last[c.Failed].Failed
	case trace.ByDeadlock:
		return a.deadlocked
	default:
		return c.Kind != ""
	}
}

func (a *account) bearsOutChange(e *trace.Event) bool {
	now := e.Object
	before, known := a.objects[now.ID]
	switch {
	case now.Kind == trace.Lock && e.Change == trace.Acquired:
		return len(before.Holders) == 0 && now.Holders[0].ID == a.running.Task
	case now.Kind == trace.Lock:
		return len(now.Holders) == 0
	case !known || e.Change == trace.Closed:
		return true
	case now.Kind == trace.Flag:
		return now.Level != before.Level
	}
	steps := map[trace.Change]int{trace.Put: 1, trace.Got: -1, trace.Released: 1, trace.Acquired: -1, trace.Arrived: 1, trace.Left: -1}
	return now.Level == before.Level+steps[e.Change]
}
