package python

import (
	"sync"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
)

// An event is a trace.Event whose error has come through JSON.
type event struct {
	trace.Event
	Err *exception
}

// An exception is one of Python's. Like is set if package loop has an error for it.
type exception struct{ Text, Like string }

func (e *exception) Error() string { return e.Text }

func (e *exception) Unwrap() error {
	return map[string]error{"cancelled": loop.ErrCancelled, "interrupted": loop.ErrInterrupted, "deadlock": loop.ErrDeadlock}[e.Like]
}

// kept holds the runs of cells with --as, by name. A nil one could not run, for want of a Python.
var kept sync.Map

// Kept returns the run that the latest cell with --as name has made. It is nil,
// and found, if there was no Python to run that cell.
func Kept(name string) (run *trace.Trace, found bool) {
	value, found := kept.Load(name)
	run, _ = value.(*trace.Trace)
	return run, found
}

func passOver(name string) { kept.Store(name, nil) }

// A recording takes the events of one cell.
type recording struct {
	cell  Cell
	trace *trace.Trace
	began bool
	end   func()
}

func newRecording(c Cell) *recording {
	kept.Delete(c.As) // an older run would pass for this one
	r := &recording{cell: c, trace: &trace.Trace{Title: c.As}}
	r.end = func() {}
	return r
}

func (r *recording) add(e *event) {
	if !r.began {
		if r.began = true; r.cell.As != "" {
			kept.Store(r.cell.As, r.trace)
		}
		if r.cell.Show {
			r.end = Tutorial.Watch(r.trace, e.Label == "virtual")
		}
	}
	if e.Err != nil {
		e.Event.Err = e.Err
	}
	r.trace.Add(e.Event)
}
