package trace

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/host"
)

const (
	// DefaultLimit is how many events a [Trace] keeps, unless it is told otherwise.
	DefaultLimit = 50_000
	// maxLineBytes is how much of a printed line is kept.
	maxLineBytes = 1000
)

// A Trace is the recording of a run, from which pictures are drawn. Pass one to
// loop.Record. The zero value is ready to use, and its methods are safe to call
// from any goroutine while the run goes on.
//
// Its memory is bounded. Once it holds Limit events it keeps only printed
// lines, notes, warnings and how tasks and the run ended, up to Limit more, and
// counts the rest.
type Trace struct {
	Title string // for pictures
	Limit int    // 0 means 50,000
	// OnEvent, if set, is called with every event, whether or not it is kept.
	OnEvent func(Event)

	mu      sync.Mutex
	events  []Event
	dropped map[Kind]int
	now     func() time.Duration
	running Event  // the turn, and the task or callback, that a printed line belongs to
	line    []byte // printed, with no newline yet
	linePos host.Position
}

// Events returns a copy of the events that were kept, in order.
func (tr *Trace) Events() []Event {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return slices.Clone(tr.events)
}

// Dropped counts the events of these kinds that were left out, or of all kinds
// if none is given.
func (tr *Trace) Dropped(kinds ...Kind) (n int) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for kind, count := range tr.dropped {
		if len(kinds) == 0 || slices.Contains(kinds, kind) {
			n += count
		}
	}
	return n
}

// Add records an event. A loop calls it; so can any other scheduler.
func (tr *Trace) Add(e Event) {
	tr.mu.Lock()
	var unfinishedLine []Event
	switch e.Kind {
	case TaskPaused, TaskFinished, CallbackEnded, RunEnded:
		if len(tr.line) > 0 {
			unfinishedLine = append(unfinishedLine, tr.endLine())
		}
		tr.running = Event{}
	case TaskStarted, TaskResumed, CallbackStarted:
		tr.running = Event{Task: e.Task, Callback: e.Callback}
	default:
	}
	tr.running.Turn, tr.running.Time = e.Turn, e.Time
	tr.keep(e)
	tr.mu.Unlock()
	tr.announce(unfinishedLine...)
	tr.announce(e)
}

// Write records text as printed by whichever task is running. A program with no
// notebook around it can print to the trace itself.
func (tr *Trace) Write(text []byte) (int, error) {
	pos := host.Caller()
	var lines []Event
	tr.mu.Lock()
	for part := range bytes.Lines(text) {
		part, ended := bytes.CutSuffix(part, []byte("\n"))
		tr.line, tr.linePos = append(tr.line, part[:min(len(part), maxLineBytes+1-len(tr.line))]...), pos
		if ended {
			lines = append(lines, tr.endLine())
		}
	}
	tr.mu.Unlock()
	tr.announce(lines...)
	return len(text), nil
}

// Listen records what a notebook prints, with times from now, until stop is
// called. A scheduler calls it around each run.
func (tr *Trace) Listen(now func() time.Duration) (stop func()) {
	tr.mu.Lock()
	tr.now = now
	tr.mu.Unlock()
	return host.Stdout.Tap(tr, false)
}

func (tr *Trace) endLine() Event {
	e := tr.running
	e.Kind, e.Text, e.Pos = Printed, string(tr.line), tr.linePos
	if len(tr.line) > maxLineBytes {
		e.Text = string(bytes.ToValidUTF8(tr.line[:maxLineBytes], nil)) + "…"
	}
	if tr.now != nil {
		e.Time = tr.now()
	}
	tr.line = tr.line[:0]
	tr.keep(e)
	return e
}

func (tr *Trace) limit() int {
	if tr.Limit <= 0 {
		return DefaultLimit
	}
	return tr.Limit
}

// HasRoom reports whether tr still keeps every event.
func HasRoom(tr *Trace) bool {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return len(tr.events) < tr.limit()
}

func (tr *Trace) keep(e Event) {
	limit := tr.limit()
	switch e.Kind {
	case Printed, Annotated, Warned, TaskFinished:
		limit *= 2
	case Deadlocked, Unwinding, RunEnded:
		limit = 2*limit + 3
	default:
	}
	if len(tr.events) < limit {
		tr.events = append(tr.events, e)
		return
	}
	if tr.dropped == nil {
		tr.dropped = map[Kind]int{}
	}
	tr.dropped[e.Kind]++
}

func (tr *Trace) announce(events ...Event) {
	if tr.OnEvent != nil {
		for _, e := range events {
			tr.OnEvent(e)
		}
	}
}
