package trace

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
)

// DefaultLimit is how many events a [Trace] keeps, unless it is told otherwise.
const DefaultLimit = 50_000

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

	hasLateWriter atomic.Bool

	// What a printed line is stamped with.
	now     func() time.Duration
	printer Printer
	running Cause
	turn    int
	time    time.Duration

	line        []byte // printed, with no newline yet
	linePrinter Cause
	linePos     host.Position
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
	if BeforeEvent != nil {
		BeforeEvent()
	}
	tr.mu.Lock()
	var unfinishedLine []Event
	switch e.Kind {
	case TaskPaused, TaskFinished, CallbackEnded, RunEnded:
		if len(tr.line) > 0 && (tr.linePrinter == tr.running || e.Kind == RunEnded) {
			unfinishedLine = append(unfinishedLine, tr.endLine())
		}
		tr.running = Cause{}
	case TaskStarted, TaskResumed:
		tr.running = Cause{Kind: ByTask, Task: e.Task}
	case CallbackStarted:
		tr.running = Cause{Kind: ByCallback, Callback: e.Callback}
	default:
	}
	tr.turn, tr.time = e.Turn, e.Time
	tr.keep(e)
	tr.mu.Unlock()
	tr.announce(unfinishedLine...)
	tr.announce(e)
}

// String gives the trace's title and size.
func (tr *Trace) String() string {
	title := ""
	if tr.Title != "" {
		title = " " + strconv.Quote(tr.Title)
	}
	return "Trace" + title + ": " + phrase.Count(len(tr.Events()), "event")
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
