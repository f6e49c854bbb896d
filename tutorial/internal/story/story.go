// Package story turns the events of a run into the few steps that a reader can
// follow. The timeline, the stepper and the plain text all draw the same Story,
// so they cannot disagree.
//
// The events are read twice. The first reading cuts them into beats, one for
// each turn, which hold facts. Folding then picks the lanes and beats that there
// is room for. The second reading computes the state before and after each of
// those, and from that their sentences and panels.
package story

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// Tell makes a story of each trace, and compares the later ones with the first.
func Tell(traces ...*loop.Trace) []*Story {
	runs := make([]*run, len(traces))
	for i, trace := range traces {
		runs[i] = read(trace, 0)
		if runs[i].title == "" && len(traces) > 1 {
			runs[i].title = unnamedRun(i + 1)
		}
	}
	compare(runs)
	stories := make([]*Story, len(runs))
	for i, r := range runs {
		stories[i] = r.story()
	}
	return stories
}

// SoFar tells a run that is still going on.
func SoFar(trace *loop.Trace, now time.Duration) *Story { return read(trace, now).story() }

// A Story is a run, folded to a bounded size.
type Story struct {
	Title    string
	Lanes    []string // a task's name, or a name for several
	Gauges   []Gauge
	Steps    []Step
	Duration time.Duration
	Ending   string   // one sentence
	Bad      bool     // the run ended in an error, a deadlock or Stop
	LeftOut  []string // what folding hid, a sentence each
	Verdict  string   // how it compares with the stories beside it
	Caveat   string   // what a reader must not conclude from it

	Goroutines bool // its lanes are goroutines, and not an event loop's tasks
}

// A Kind says what a step stands for.
type Kind int

// The kinds of step.
const (
	Turn    Kind = iota // one task runs until it pauses or ends
	Aside               // something happens in a lane that is not running
	Idle                // nothing is ready, and time passes
	Stuck               // nothing is ready, and nothing ever will be
	Polling             // tasks do nothing but yield, again and again
	Skipped             // turns that there is no room for
)

// A State is what a task is doing during a step.
type State int

// The states of a task. It is Absent before its start and after its end.
const (
	Absent State = iota
	Ready
	Running
	Waiting
	Spinning // takes many turns within one folded step
)

// An Outcome is how a turn ended its task, if it did.
type Outcome int

// The outcomes of a turn.
const (
	Paused Outcome = iota
	Finished
	Failed
	Cancelled
)

// A Step is one column of the timeline and one stop of the stepper.
type Step struct {
	Kind       Kind
	Start, End time.Duration
	Lane       int           // of a Turn or an Aside
	Turns      int           // how many turns it stands for
	Blocked    time.Duration // how long a Turn held the loop, if that was too long
	Outcome    Outcome
	Differs    bool // the first difference from a story beside it

	Tracks []Track // by lane
	Levels []Level // by gauge, once the step is over
	Marks  []Mark
	Wakes  []Wake
	Cycle  []int // of a Stuck step: lanes that each wait for a lock that the next holds, and the last for the first's

	Why    string   // why this runs now
	Did    []string // what it does, a sentence each
	Source []string // the lines at which the task goes on, and pauses again
	Panels *Panels  // nil where the trace was too full to tell
}

// Panels list what the loop holds once a step is over, or all through one in
// which the loop only waits.
type Panels struct {
	Ready, Timers, Waiting []string
	Shared                 []string // locks, semaphores and queues
	Output                 []string // the last lines, after a count of the earlier ones
	NewLines               int      // how many of those this step printed
}

// A Gauge is a queue, a semaphore, a channel or a goroutines' lock, whose level is drawn under the lanes.
type Gauge struct {
	Name string
	Top  int // its capacity, or else the highest level that it reaches
}

// A Level is how many values a queue holds, or how many permits a semaphore has free.
type Level struct {
	Known     bool // the run has used it by now
	Count     int
	Exhausted bool // the queue is full, or no permit is free
	Lock      bool
	Holders   string // of a Lock, whose Count is 1 while it is held
}

// InLane reports whether the step belongs to one lane, and not to them all.
func (s Step) InLane() bool { return s.Kind == Turn || s.Kind == Aside }

// A Track is one lane's part of a step.
type Track struct {
	State State
	Wait  string // what a Waiting task waits for
	Brief string // the same in few words, for where there is no room
	Alarm bool   // a timer has just made it ready
}

// A MarkKind says what is pinned to a step.
type MarkKind int

// The kinds of mark.
const (
	Printed MarkKind = iota
	Noted
	Replayed // a note on work that was read back, not done
	Repeated // a note on work that was done a second time
	Moved    // a value that a goroutine sends, receives, reads or writes
	Problem  // an error, or a blocking call
	More     // stands for marks that there is no room for
)

// A Mark is a text pinned to the step in which it happened.
type Mark struct {
	Kind    MarkKind
	Number  int // from 1: printed lines and notes are counted apart
	Text    string
	Differs bool
	Late    bool // it came after its turn's blocking call

	whole string // Text before it was shortened
	event int
}

// IsNote reports whether the mark comes from Task.Annotate.
func (m Mark) IsNote() bool { return m.Kind == Noted || m.Kind == Replayed || m.Kind == Repeated }

// A Wake is an arrow from the running task to the one in Lane.
type Wake struct {
	Lane    int
	Cancels bool
	Carries bool // a value goes along it
	Inward  bool // it points the other way, at the running goroutine
	// Delay counts the steps that pass before the task is ready, as when Gather
	// must first hear that its last task has finished.
	Delay int
}

// Limits on a user's words, in cells.
const (
	nameWidth = 40
	textWidth = 120
)

func tidy(text string, width int) string {
	// Cut first, so that a huge text costs no more than a long one.
	return phrase.Clip(phrase.OneLine(phrase.Clip(text, 8*width)), width)
}
