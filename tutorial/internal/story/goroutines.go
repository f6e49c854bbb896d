package story

import (
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
)

// What the narrator hears only from goroutines.

// maxJoinedDeeds is how much a beat may hold, and still take in another turn.
const maxJoinedDeeds = 4

// goesOn reports whether a turn belongs to the last beat. The scheduler stops a
// goroutine wherever another could run, but a stop with no switch shows a reader nothing.
func (n *narrator) goesOn(e *trace.Event) bool {
	b := n.last()
	return n.goroutines && b.actor == e.Task && b.last != nil && b.last.Wait.Kind == trace.ForTurn &&
		(b.from >= n.boundary || n.event < n.boundary) && (!b.complete && len(b.deeds) < maxJoinedDeeds || n.onlyStops())
}

// onlyStops reports whether the turn that begins has nothing to draw, and ends in a wait or for good.
func (n *narrator) onlyStops() bool {
	for _, e := range n.events[n.event+1:] {
		switch e.Kind {
		case trace.TaskPaused, trace.TaskFinished:
			return e.Wait.Kind != trace.ForTurn && !e.Failed
		case trace.TimerSet, trace.TaskWoken:
		case trace.ObjectChanged:
			if e.Object.Kind != trace.WaitGroup {
				return false
			}
		default:
			return false
		}
	}
	return false
}

// share hears of a channel, a lock or a variable. A change that the picture
// draws completes its beat, so that each has a column of its own.
func (n *narrator) share(e *trace.Event) {
	b, p := n.current, n.objects[e.Object.ID]
	if b == nil || p == nil {
		return
	}
	d := deed{verb: verb(e.Change), about: p.ID, events: []*trace.Event{e}, count: 1}
	if o := n.state.Object(p.ID); p.Kind == trace.Channel && e.Change == trace.Got && o != nil && len(o.Values) > e.Object.Level {
		d.sent = o.Values[0]
	}
	b.deeds = append(b.deeds, d)
	b.complete = b.complete || p.Kind == trace.Lock || p.Kind == trace.Channel

	switch {
	case e.Task == b.actor:
		if text := markMoved(p, e, d.sent); text != "" {
			n.mark(text)
		}
		if d.sent != nil && d.sent.Task != b.actor && d.sent.Task != 0 && p.Capacity == 0 {
			b.wakes = append(b.wakes, wake{task: d.sent.Task, carries: true, inward: true, before: len(n.beats)})
		}
	case d.sent != nil && d.sent.Task == b.actor:
		b.wakes = append(b.wakes, wake{task: e.Task, carries: true, before: len(n.beats)})
	}
}

// handsOverTo reports whether a value has just passed between the beat's goroutine and another.
func (b *beat) handsOverTo(task int) bool {
	return slices.ContainsFunc(b.wakes[max(0, len(b.wakes)-1):], func(w wake) bool { return w.carries && w.task == task })
}

// selected hears which case won. A goroutine that was waiting tells of it in its next turn.
func (n *narrator) selected(e *trace.Event) {
	b := n.current
	if b == nil || b.actor != e.Task {
		n.won[e.Task] = e
		return
	}
	b.do(selects, len(b.deeds), e)
	n.mark(markSelected(e.Count))
}

func (n *narrator) raced(e *trace.Event) {
	if n.ending.race = e; n.current != nil {
		n.current.do(races, 0, e)
		n.current.problem(markRace())
	}
}

// isEndless reports whether some of the goroutines that never end do not wait either.
func isEndless(stuck []trace.Blocked) bool {
	return slices.ContainsFunc(stuck, func(b trace.Blocked) bool { return b.Wait.Kind == "" })
}

// isSwitchedAfter reports whether another goroutine runs next, although b's could go on.
func (r *run) isSwitchedAfter(b *beat) bool {
	if b.last == nil || b.last.Wait.Kind != trace.ForTurn || b.index+1 == len(r.beats) {
		return false
	}
	return r.beats[b.index+1].Kind == Turn && r.beats[b.index+1].actor != b.actor
}

func (n *narrator) mark(text string) {
	n.notes++
	n.current.Marks = append(n.current.Marks, Mark{Kind: Moved, Number: n.notes, Text: text, event: n.event})
}
