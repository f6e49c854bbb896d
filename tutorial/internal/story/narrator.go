package story

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/state"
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
// they do is put down to the beat that queued them.
type narrator struct {
	*run
	state *state.State // before the event that is being heard
	clock clock
	event int

	idle    bool
	current *beat   // the turn that is in progress
	origin  *beat   // the turn that what happens now goes back to, if one
	origins []*beat // the same, for each entry of the ready queue

	known    map[int]bool
	pausedAt map[int]loop.Position
	won      map[int]*trace.Event // the cases that have ended goroutines' waits, until those run
	notes    int
}

func newNarrator(r *run) *narrator {
	return &narrator{run: r, state: state.New(), known: map[int]bool{}, pausedAt: map[int]loop.Position{}, won: map[int]*trace.Event{}}
}

func (n *narrator) hear(index int) {
	n.event = index
	e := &n.events[index]
	if b := n.current; b != nil && index == n.boundary { // a choice in the middle of a turn
		b.to, n.current = index, n.add(Turn, b.actor)
		n.origin = n.current
	}
	if e.Kind != trace.Idle && e.Kind != trace.Warned {
		n.passTime(e)
	}
	if n.current == nil && (isGoroutine(e.Cause) && e.Kind != trace.Printed || endsRun(e.Cause) || e.Cause.Kind == trace.ByProgram) {
		n.origin = nil
	}
	switch e.Kind {
	case trace.RunStarted:
		n.exact = e.Label == "virtual" || n.goroutines
		n.clock.exact, n.ending = n.exact, ending{}
		n.clock.follow(e.Time, 0)
	case trace.Idle:
		n.idle, n.origin = true, nil
	case trace.Deadlocked:
		if n.goroutines && isEndless(e.Blocked) {
			n.endTurn(0)
			n.ending.endless = wording{n.run, n.state}.fates(e.Blocked)
			break
		}
		n.add(Stuck, 0)
		n.ending.deadlock = wording{n.run, n.state}.deadlock()
	case trace.TimerFired:
		n.origin = nil
	case trace.RunEnded:
		n.end(e)
	case trace.TaskSpawned, trace.TaskWoken, trace.CallbackQueued:
		n.queued(e)
	case trace.TaskStarted, trace.TaskResumed, trace.CallbackStarted:
		n.begin(e)
	case trace.TaskPaused:
		n.pause(e)
	case trace.TaskFinished:
		n.finish(e)
	case trace.CallbackEnded:
		n.endTurn(e.Held)
	case trace.CancelRequested:
		n.cancel(e)
	case trace.TimerSet:
		n.dues[e.Timer] = n.clock.due(e)
	case trace.ObjectChanged:
		n.change(e)
	case trace.Selected:
		n.selected(e)
	case trace.Raced:
		n.raced(e)
	case trace.Polled:
		n.poll(e)
	case trace.Printed:
		n.print(e)
	case trace.Annotated:
		n.note(e)
	default:
	}
	n.state.Apply(e)
}

func isGoroutine(c trace.Cause) bool { return c.Kind == trace.ByThread || c.Kind == trace.ByOutside }

func endsRun(c trace.Cause) bool {
	return slices.Contains([]trace.CauseKind{trace.ByMainEnd, trace.ByDeadlock, trace.ByStop, trace.ByClose}, c.Kind)
}

func (n *narrator) add(kind Kind, actor int) *beat {
	b := &beat{Step: Step{Kind: kind, Start: n.clock.now, End: n.clock.now}, actor: actor, index: len(n.beats), from: n.event}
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

// passTime moves the clock on to an event. If the loop has waited for it, that is a beat.
func (n *narrator) passTime(e *trace.Event) {
	before, cause := n.clock.now, e.Cause
	switch {
	case e.Kind == trace.TimerFired:
		n.clock.follow(e.Time, n.dues[e.Timer])
		cause = trace.Cause{Kind: trace.ByTimer}
	case n.idle:
		n.clock.jump(e.Time)
	}
	if (n.idle || n.goroutines) && n.clock.now > before {
		b := n.add(Idle, 0)
		if b.Start = before; e.Kind != trace.Printed {
			b.cause = cause
		}
	}
	n.idle = n.idle && e.Kind == trace.Printed // which the loop does not wake for
}

func (n *narrator) queued(e *trace.Event) {
	n.origins = append(n.origins, n.origin)
	if e.Kind == trace.CallbackQueued {
		if !e.Internal && n.current != nil {
			n.current.do(queues, 0, e)
		}
		return
	}
	n.introduce(e.Task)
	from, v := n.origin, wakes
	switch {
	case from == nil || from.actor == e.Task || slices.Contains(n.state.Task(e.Task).Cancels, e.Cause):
		return
	case e.Kind == trace.TaskSpawned && e.Cause.Kind == trace.ByProgram:
		return
	case e.Kind == trace.TaskSpawned:
		v = spawns
	case e.Cause.Kind == trace.ByEnd && e.Cause.Task == from.actor && n.state.Task(from.actor).EndedAt > n.state.Task(e.Task).PausedAt:
		v = endWakes
	case from != n.current || from.handsOverTo(e.Task):
		return
	}
	from.do(v, 0, e)
	from.wakes = append(from.wakes, wake{task: e.Task, before: len(n.beats)})
}

func (n *narrator) cancel(e *trace.Event) {
	from := n.origin
	switch {
	case from == nil || from == n.current && from.actor == e.Task && from.asksAgain(e):
		return
	case slices.Contains(from.wakes[max(0, len(from.wakes)-maxNamed):], wake{task: e.Task, cancels: true, before: from.index + 1}):
		return // it has just been told
	case e.Cause.Kind == trace.ByWaiter:
		from.do(passesOn, 0, e)
	case e.Cause.Kind == trace.ByGroup:
		from.do(groupCancels, e.Cause.Task, e)
	case from != n.current:
		return
	case from.actor == e.Task:
		from.do(cancelsItself, 0, e)
	default:
		from.do(cancels, 0, e)
	}
	from.wakes = append(from.wakes, wake{task: e.Task, cancels: true, before: from.index + 1})
}

// asksAgain reports whether a request to cancel the running task is an old one.
// A Group renews it when its errors have taken the cancellation's place.
func (b *beat) asksAgain(e *trace.Event) bool {
	if e.Cause.Kind == trace.ByWaiter && len(b.deeds) > 0 {
		return !slices.Contains([]verb{cancels, passesOn, groupCancels}, b.deeds[len(b.deeds)-1].verb)
	}
	return e.Cause.Kind != trace.ByTask || e.Cause.Task != b.actor
}

// change leaves out a permit that is set aside for another task: the wake that follows tells of it.
func (n *narrator) change(e *trace.Event) {
	if n.goroutines {
		n.share(e)
		return
	}
	if b := n.current; b != nil && n.objects[e.Object.ID] != nil && (e.Change != trace.Acquired || e.Task == b.actor) {
		b.do(verb(e.Change), e.Object.ID, e)
	}
}

// begin takes the front of the ready queue.
func (n *narrator) begin(e *trace.Event) {
	if n.origin = nil; len(n.origins) > 0 {
		n.origin, n.origins = n.origins[0], n.origins[1:]
	}
	if e.Kind == trace.CallbackStarted && e.Internal {
		return
	}
	if n.goesOn(e) {
		n.current, n.origin = n.last(), n.last()
		return
	}
	if n.last().Kind == Polling {
		n.clock.jump(e.Time)
	}
	n.clock.follow(e.Time, 0)
	actor := e.Task
	if e.Kind == trace.CallbackStarted {
		actor = callbacks
	}
	b := n.add(Turn, actor)
	b.Turns, b.resumes = 1, n.pausedAt[actor]
	b.quiet = e.Kind == trace.TaskResumed && e.Err == nil && !n.goroutines
	n.current, n.origin = b, b
	if won := n.won[actor]; won != nil {
		delete(n.won, actor)
		n.selected(won)
	}
}

func (n *narrator) pause(e *trace.Event) {
	b := n.current
	if b == nil {
		return
	}
	n.pausedAt[e.Task], b.last = e.Pos, e
	n.endTurn(e.Held)
	b.quiet = b.quiet && e.Wait.Kind == trace.ForTurn && len(b.deeds) == 0
	if !n.goroutines || e.Wait.Kind != trace.ForTurn { // a goroutine does not yield: it is interrupted
		b.do(pauses, 0, e)
	}
}

func (n *narrator) finish(e *trace.Event) {
	b := n.current
	if b == nil || b.actor != e.Task {
		b = n.add(Aside, e.Task)
		b.Outcome, n.origin = Cancelled, nil
		return
	}
	n.endTurn(e.Held)
	b.quiet, b.last, b.Outcome = false, e, outcomeOf(e)
	b.do(ends, 0, e)
	if b.Outcome == Failed {
		b.problem(phrase.Error(e.Err, textWidth))
	}
}

// outcomeOf takes a task that was cancelled, and failed as it cleaned up, for one that failed.
func outcomeOf(end *trace.Event) Outcome {
	switch {
	case end.Err == nil:
		return Finished
	case end.Cancelled && !end.Failed:
		return Cancelled
	}
	return Failed
}

func (n *narrator) endTurn(held time.Duration) {
	b := n.current
	if n.current = nil; b == nil {
		return
	}
	b.to = n.event + 1
	limit := blockingAfter
	if n.exact {
		limit = blockingAfterVirtual
	}
	const fewEvents = 50
	if n.goroutines || held < limit+time.Duration(max(0, n.event-b.from-fewEvents))*recordingCost {
		return
	}
	b.Blocked, b.failed = rounded(held), true
	// On the real clock, the lines that came after the blocking call can be told.
	began, early := n.events[b.from].Time, len(b.Marks)
	for i, m := range slices.Backward(b.Marks) {
		if !n.exact && n.events[m.event].Time-began > held/2 {
			early, b.Marks[i].Late = i, true
		}
	}
	b.Marks = slices.Insert(b.Marks, early, Mark{Kind: Problem, Text: markBlocks(b.Blocked)})
	if !n.exact {
		n.clock.follow(began+held, b.Start+b.Blocked)
		b.End = n.clock.now
	}
}

func (n *narrator) poll(e *trace.Event) {
	b := n.add(Polling, e.Task)
	n.clock.jump(e.Time)
	b.End, b.Turns, b.quiet = n.clock.now, e.Count, true
}

// beatOf returns the beat to pin something of actor's on.
func (n *narrator) beatOf(actor int, e *trace.Event) *beat {
	if b := n.current; b != nil && b.actor == actor {
		return b
	}
	n.clock.follow(e.Time, 0)
	if b := n.last(); b.Kind == Aside && b.actor == actor && b.cause == e.Cause && b.End == n.clock.now {
		return b
	}
	b := n.add(Aside, actor)
	b.cause = e.Cause
	return b
}

func (n *narrator) print(e *trace.Event) {
	actor := e.Task
	switch {
	case isGoroutine(e.Cause):
		actor = outside
	case e.Callback != 0:
		actor = callbacks
	case e.Task == 0:
		actor = unknown
	}
	b := n.beatOf(actor, e)
	b.lines, b.lastLine = b.lines+1, e.Pos
	b.Marks = append(b.Marks, Mark{Kind: Printed, Number: len(n.state.Output) + 1, Text: tidy(e.Text, textWidth), whole: e.Text, event: n.event})
	b.do(prints, 0, e)
}

func (n *narrator) note(e *trace.Event) {
	if e.Label == state.CallLabel {
		return
	}
	b, whole := n.beatOf(e.Task, e), noteText(e)
	m := Mark{Kind: Noted, Text: tidy(whole, textWidth), whole: whole, event: n.event}
	b.do(notes, 0, e)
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
