package story

import (
	"cmp"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
)

// Three lanes belong to no task.
const (
	callbacks = -1
	outside   = -2 // goroutines
	unknown   = -3 // whoever printed a line that the trace credits to nobody
)

// A run is what one trace holds, cut into beats and not yet folded.
type run struct {
	*cast
	title  string
	events []trace.Event // of the trace's last loop, as far as they are all there
	beats  []*beat

	actors   []int                 // tasks and other lanes, as they first appear
	dues     map[int]time.Duration // of the timers, on the clock that is shown
	exact    bool                  // the clock was virtual
	duration time.Duration
	ending   ending
	verdict  string
	leftOut  []string

	untimed         bool // how long simulated I/O takes is not settled yet
	boundary        int  // no beat has events on both sides of this one
	partial         bool // the trace was full before the end
	unrecordedTasks int
}

// A beat is a step before folding. It holds facts, about tasks and not about lanes.
type beat struct {
	Step
	actor    int
	index    int // among the run's beats
	from, to int // its first event, and for a turn the one after its last
	lines    int // how many it printed
	deeds    []deed
	wakes    []wake
	quiet    bool // it only yielded
	complete bool // its goroutine's next turn cannot share its column
	failed   bool // it has a Problem

	cause    trace.Cause  // what ended an Idle beat, or who acts in an Aside
	last     *trace.Event // the pause or the end that closed a turn
	resumes  loop.Position
	lastLine loop.Position
}

// A deed is something that a beat does, to one or more things in a row.
type deed struct {
	verb   verb
	about  int            // the object that it changes, or the task whose Group cancels
	events []*trace.Event // the first few
	count  int
	sent   *trace.Event // what put the value there that it takes from a channel
}

type verb string

// Beside these, each trace.Change is a verb.
const (
	prints        verb = "prints"
	notes         verb = "notes"
	spawns        verb = "spawns"
	queues        verb = "queues"
	wakes         verb = "wakes"
	endWakes      verb = "its end wakes"
	cancels       verb = "cancels"
	cancelsItself verb = "cancels itself"
	passesOn      verb = "a cancellation is passed on"
	groupCancels  verb = "a group cancels"
	pauses        verb = "pauses"
	ends          verb = "ends"
	isStopped     verb = "is stopped"
	selects       verb = "selects"
	races         verb = "races"
)

func (b *beat) do(v verb, about int, e *trace.Event) {
	if last := len(b.deeds) - 1; last < 0 || b.deeds[last].verb != v || b.deeds[last].about != about {
		b.deeds = append(b.deeds, deed{verb: v, about: about})
	}
	d := &b.deeds[len(b.deeds)-1]
	if d.count++; d.count <= maxNamed {
		d.events = append(d.events, e)
	}
}

func (b *beat) problem(text string) {
	b.Marks, b.failed = append(b.Marks, Mark{Kind: Problem, Text: text}), true
}

type wake struct {
	task    int
	cancels bool
	before  int // the beat before which the task is ready

	carries, inward bool
}

// read cuts a trace into beats. If the run has not ended, it has come to now.
func read(recording *trace.Trace, now time.Duration) *run {
	r := &run{title: tidy(recording.Title, textWidth), dues: map[int]time.Duration{}}
	events := recording.Events()
	recorded := len(events)
	if r.partial = recording.Dropped() > 0; r.partial {
		recorded = min(recorded, cmp.Or(max(recording.Limit, 0), trace.DefaultLimit))
	}
	// A cell that is run again records into the same trace again.
	first, loops := 0, 1
	for i := 1; i < len(events); i++ {
		if events[i].Turn < events[i-1].Turn {
			first, loops = i, loops+1
		}
	}
	if loops > 1 {
		r.leftOut = append(r.leftOut, sayEarlierRuns(loops))
	}
	recorded = max(first, recorded)
	n := r.narrate(events[first:recorded])
	if r.partial {
		n.skipUnrecorded(recording, events[recorded:])
	}
	n.conclude(now)
	return r
}

func (r *run) narrate(events []trace.Event) *narrator {
	r.events, r.cast = events, newCast(events)
	n := newNarrator(r)
	for i := range events {
		n.hear(i)
	}
	return n
}
