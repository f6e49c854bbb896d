package story

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// How long a turn may hold the loop before it stands out. The virtual clock is
// more patient, so that a busy machine does not change its pictures.
const (
	blockingAfter        = 50 * time.Millisecond
	blockingAfterVirtual = 100 * time.Millisecond
	// recordingCost is allowed for each event: it is our time, not the task's.
	recordingCost = 100 * time.Microsecond
)

// A narrator cuts events into beats. The loop's own callbacks get none: what
// they do is put down to the beat, or the timer, that queued them.
type narrator struct {
	*run
	world *world
	clock clock
	event int // the index of the one being heard

	inRun     bool
	unwinding bool
	current   *beat         // the turn that is in progress
	began     time.Duration // when it began, as measured
	inChore   bool          // a callback of the loop's own is in progress
	cause     cause         // of what happens now
	causes    []cause       // of each entry of the ready queue

	known     map[int]bool
	pausedAt  map[int]loop.Position
	cancelled map[int]cause
	stuck     string // who waited for what in a deadlock
	lines     int
	notes     int
}

// A cause is what something goes back to: a beat, a timer, or else the world outside.
type cause struct {
	beat      *beat
	timer     string
	due       time.Duration
	unwinding bool
}

func newNarrator(r *run) *narrator {
	return &narrator{run: r, world: newWorld(), known: map[int]bool{}, pausedAt: map[int]loop.Position{}, cancelled: map[int]cause{}}
}

func (n *narrator) hear(index int, e loop.TraceEvent) {
	n.event = index
	switch e.Kind {
	case loop.RunStarted:
		n.exact = e.Label == "virtual"
		n.inRun, n.clock.exact, n.ending, n.bad = true, n.exact, "", false
		n.clock.follow(e.Time, 0)
	case loop.RunEnded:
		n.end(e)
	case loop.Deadlocked:
		n.deadlock()
	case loop.Unwinding:
		n.unwinding = true
	case loop.TaskSpawned, loop.TaskWoken, loop.CallbackQueued:
		n.queued(e)
	case loop.TaskStarted, loop.TaskResumed, loop.CallbackStarted:
		n.begin(e)
	case loop.TaskPaused:
		n.world.apply(e)
		n.pause(e)
		return
	case loop.TaskFinished:
		n.finish(e)
	case loop.CallbackEnded:
		n.endTurn(e.Held)
	case loop.CancelRequested:
		n.cancel(e)
	case loop.TimerSet:
		n.dues[e.Timer] = n.clock.due(e)
	case loop.TimerFired:
		n.fire(e)
	case loop.Polled:
		n.poll(e)
	case loop.Printed:
		n.print(e)
	case loop.Annotated:
		n.note(e)
	default:
	}
	n.world.apply(e)
}

func (n *narrator) add(kind Kind, actor int) *beat {
	b := &beat{Step: Step{Kind: kind, Start: n.clock.now, End: n.clock.now}, actor: actor, index: len(n.beats), event: n.event}
	n.beats = append(n.beats, b)
	n.introduce(actor)
	return b
}

func (n *narrator) introduce(actor int) {
	if actor != 0 && !n.known[actor] {
		n.known[actor], n.actors = true, append(n.actors, actor)
	}
}

func (n *narrator) last() *beat {
	if len(n.beats) == 0 {
		return &beat{}
	}
	return n.beats[len(n.beats)-1]
}

func (n *narrator) busy() bool { return n.current != nil || n.inChore }

// idleUntil lets time pass. If the loop had nothing to do, that is a beat.
func (n *narrator) idleUntil(why string, move func()) {
	before := n.clock.now
	if move(); n.clock.now > before && n.inRun && !n.busy() && len(n.world.queue) == 0 {
		b := n.add(Idle, 0)
		b.Start = before
		b.Why = fmt.Sprintf("Nothing is ready, so the loop waits %s%s.", phrase.Duration(b.End-b.Start), why)
	}
}

func (n *narrator) fire(e loop.TraceEvent) {
	due := n.dues[e.Timer]
	n.idleUntil(" for the next timer", func() { n.clock.follow(e.Time, due) })
	if !n.busy() {
		n.cause = cause{timer: n.describeTimer(n.world.timers[e.Timer], "its"), due: due}
	}
}

// causeOf finds out where an event comes from.
func (n *narrator) causeOf(e loop.TraceEvent) cause {
	if n.busy() || e.By != 0 || e.Timer != 0 {
		return n.cause
	}
	if n.unwinding {
		return cause{unwinding: true}
	}
	n.idleUntil(" for a goroutine to call in", func() {
		if n.inRun && len(n.world.queue) == 0 {
			n.clock.jump(e.Time)
		}
	})
	return cause{}
}

func (n *narrator) queued(e loop.TraceEvent) {
	c := n.causeOf(e)
	n.causes = append(n.causes, c)
	if e.Kind == loop.CallbackQueued {
		if !e.Internal && n.current != nil {
			n.current.act(queues, tidy(e.Text, nameWidth))
		}
		return
	}
	n.introduce(e.Task)
	from := c.beat
	if from == nil || from.actor == e.Task {
		return
	}
	if cancelled, ok := n.cancelled[e.Task]; ok && cancelled.beat == from {
		return // it has its arrow
	}
	from.wakes = append(from.wakes, wake{task: e.Task, before: len(n.beats)})
	if e.Kind == loop.TaskSpawned {
		from.act(spawns, n.name(e.Task))
	} else {
		from.act(wakes, n.name(e.Task))
	}
}

func (n *narrator) cancel(e loop.TraceEvent) {
	c := n.causeOf(e)
	n.cancelled[e.Task] = c
	if from := c.beat; from != nil && from.actor != e.Task {
		from.wakes = append(from.wakes, wake{task: e.Task, cancels: true, before: from.index + 1})
		from.act(cancels, n.name(e.Task))
	}
}

// begin takes the front of the ready queue.
func (n *narrator) begin(e loop.TraceEvent) {
	var c cause
	if len(n.causes) > 0 {
		c, n.causes = n.causes[0], n.causes[1:]
	}
	if e.Kind == loop.CallbackStarted && e.Internal {
		n.inChore, n.cause = true, c
		return
	}
	if n.last().Kind == Polling {
		n.clock.jump(e.Time)
	}
	n.clock.follow(e.Time, 0)
	actor := e.Task
	if e.Kind == loop.CallbackStarted {
		actor = callbacks
	}
	b := n.add(Turn, actor)
	b.Turns, b.Why, b.resumes = 1, n.why(e, c), n.pausedAt[actor]
	b.quiet = e.Kind == loop.TaskResumed && e.Err == nil
	n.current, n.began, n.cause = b, e.Time, cause{beat: b}
}

func (n *narrator) pause(e loop.TraceEvent) {
	b := n.current
	if b == nil {
		return
	}
	n.pausedAt[e.Task], b.leaves, b.pauses = e.Pos, e.Pos, true
	n.endTurn(e.Held)
	b.quiet = b.quiet && e.Text == nextTurn && len(b.acts) == 0
	if e.Text == nextTurn {
		b.act(says, "yields, to the back of the queue")
	} else {
		b.act(says, "waits for "+tidy(n.world.task(e.Task).wait, textWidth))
	}
}

func (n *narrator) finish(e loop.TraceEvent) {
	b := n.current
	if b == nil || b.actor != e.Task {
		b = n.add(Aside, e.Task)
		b.Why, b.Outcome = n.name(e.Task)+" is ended by force, where it waits.", Cancelled
		return
	}
	n.endTurn(e.Held)
	b.quiet = false
	_, panicked := errors.AsType[*loop.PanicError](e.Err)
	switch {
	case e.Err == nil:
		b.Outcome = Finished
		b.act(ends, "finishes")
	case errors.Is(e.Err, loop.ErrCancelled) && !panicked:
		b.Outcome = Cancelled
		b.act(ends, "ends as cancelled")
	default:
		b.Outcome = Failed
		b.problem(phrase.Error(e.Err, textWidth))
		b.act(ends, "fails with "+quote(phrase.Error(e.Err, textWidth)))
	}
}

func (n *narrator) endTurn(held time.Duration) {
	b := n.current
	n.current, n.inChore = nil, false
	limit := blockingAfter
	if n.exact {
		limit = blockingAfterVirtual
	}
	const fewEvents = 50
	if b == nil || held < limit+time.Duration(max(0, n.event-b.event-fewEvents))*recordingCost {
		return
	}
	b.Blocked, b.failed = rounded(held), true
	// On the real clock, the lines that came after the blocking call can be told.
	early := len(b.Marks)
	for i, m := range slices.Backward(b.Marks) {
		if !n.exact && m.at-n.began > held/2 {
			early, b.Marks[i].Late = i, true
		}
	}
	b.Marks = slices.Insert(b.Marks, early, Mark{Kind: Problem, Text: "blocks the loop for " + phrase.Duration(b.Blocked)})
	if !n.exact {
		n.clock.follow(n.began+held, b.Start+b.Blocked)
		b.End = n.clock.now
	}
}

func (b *beat) problem(text string) {
	b.Marks, b.failed = append(b.Marks, Mark{Kind: Problem, Text: text}), true
}

func (n *narrator) poll(e loop.TraceEvent) {
	b := n.add(Polling, e.Task)
	n.clock.jump(e.Time)
	b.End, b.Turns, b.quiet = n.clock.now, e.Count, true
}

// beatOf returns the beat to pin something of actor's on.
func (n *narrator) beatOf(actor int, e loop.TraceEvent) *beat {
	if b := n.current; b != nil && b.actor == actor {
		return b
	}
	if actor == outside {
		n.causeOf(e)
	}
	if b := n.last(); b.Kind == Aside && b.actor == actor && b.End == n.clock.now {
		return b
	}
	b := n.add(Aside, actor)
	b.Why = n.name(actor) + " is not running."
	switch actor {
	case outside:
		b.Why = "A goroutine runs beside the loop."
	case callbacks:
		b.Why = "A callback runs."
	}
	return b
}

func (n *narrator) print(e loop.TraceEvent) {
	actor := e.Task
	switch {
	case e.Callback != 0:
		actor = callbacks
	case e.Task == 0:
		actor = outside
	}
	b, text := n.beatOf(actor, e), tidy(e.Text, textWidth)
	n.lines++
	b.lines++
	b.Marks, b.leaves = append(b.Marks, Mark{Kind: Printed, Number: n.lines, Text: text, whole: e.Text, at: e.Time}), e.Pos
	b.act(prints, text)
}

func (n *narrator) note(e loop.TraceEvent) {
	if e.Label == ioLabel {
		return
	}
	b, whole := n.beatOf(e.Task, e), e.Text
	if !strings.HasPrefix(e.Text, e.Label) {
		whole = strings.TrimSuffix(e.Label+": "+e.Text, ": ")
	}
	m := Mark{Kind: Noted, Text: tidy(whole, textWidth), whole: whole, at: e.Time}
	b.act(notes, m.Text)
	switch e.Label {
	case "replayed":
		m.Kind = Replayed
	case "re-run":
		m.Kind = Repeated
	case "crash", "vanished", "woken twice":
		b.problem(m.Text)
		return
	}
	n.notes++
	m.Number = n.notes
	b.Marks = append(b.Marks, m)
}
