package story

import (
	"cmp"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// Two lanes belong to no task.
const (
	callbacks = -1
	outside   = -2
)

// A run is what one trace holds, cut into beats and not yet folded.
type run struct {
	title  string
	events []loop.TraceEvent // of the trace's last loop, as far as they are all there
	beats  []*beat

	names   map[int]string
	actors  []int                 // tasks and other lanes, as they first appear
	dues    map[int]time.Duration // of the timers, on the clock that is shown
	exact   bool                  // the clock was virtual
	ending  string
	bad     bool
	verdict string
	leftOut []string

	partial         bool // the trace was full before the end
	unrecordedTasks int
}

// A beat is a step before folding. It speaks of tasks, not of lanes.
type beat struct {
	Step
	actor  int
	index  int // among the run's beats
	event  int // the first that belongs to it
	lines  int // how many it printed
	wakes  []wake
	quiet  bool // it only yielded
	pauses bool
	failed bool // it has a Problem

	acts    []act
	resumes loop.Position
	leaves  loop.Position
}

type wake struct {
	task    int
	cancels bool
	before  int // the beat before which the task is ready
}

// read cuts a trace into beats. If the run has not ended, it has come to now.
func read(trace *loop.Trace, now time.Duration) *run {
	r := &run{title: tidy(trace.Title, textWidth), dues: map[int]time.Duration{}}
	events := trace.Events()
	recorded := len(events)
	if trace.Dropped() > 0 {
		recorded = min(recorded, cmp.Or(max(trace.Limit, 0), loop.DefaultTraceLimit))
	}
	// A cell that is run again records into the same trace again.
	first, loops := 0, 1
	for i := 1; i < len(events); i++ {
		if events[i].Turn < events[i-1].Turn {
			first, loops = i, loops+1
		}
	}
	if loops > 1 {
		r.leftOut = append(r.leftOut, fmt.Sprintf("The trace holds the runs of %s. Only the last is drawn.", phrase.Count(loops, "loop")))
	}
	recorded = max(first, recorded)
	r.events = events[first:recorded]
	r.nameTasks()

	n := newNarrator(r)
	for i, e := range r.events {
		n.hear(i, e)
	}
	if trace.Dropped() > 0 {
		n.skipUnrecorded(trace, events[recorded:])
	}
	n.conclude(now)
	return r
}

// nameTasks numbers the tasks that share a name.
func (r *run) nameTasks() {
	r.names = map[int]string{callbacks: "callbacks", outside: "goroutines"}
	bearers := map[string][]int{}
	for _, e := range r.events {
		if e.Kind == loop.TaskSpawned {
			name := tidy(e.Text, nameWidth)
			r.names[e.Task], bearers[name] = name, append(bearers[name], e.Task)
		}
	}
	for name, ids := range bearers {
		for i, id := range ids {
			if len(ids) > 1 {
				r.names[id] = fmt.Sprintf("%s #%d", name, i+1)
			}
		}
	}
}

func (r *run) name(id int) string {
	if name := r.names[id]; name != "" {
		return name
	}
	return fmt.Sprintf("task-%d", id)
}
