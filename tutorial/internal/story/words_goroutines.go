package story

// The words for goroutines. They have no loop, no await and no queue: any that
// can run may be next, and may be interrupted anywhere.

import (
	"cmp"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// valueWidth is how much of a value is shown, in cells.
const valueWidth = 24

func sayOneOrder() string {
	return say("This is one possible order. Go promises no particular one, and may run goroutines at the same time.")
}

func sayRuns(name string) string { return say("%s runs.", name) }

// whyGoroutine says why a beat happens. The state is that before it.
func (w wording) whyGoroutine(b *beat) string {
	switch b.Kind {
	case Stuck:
		return strings.TrimSpace(say("Deadlock: every goroutine waits, and nothing is left to wake one.") + " " + w.sayCycle())
	case Idle:
		if ready := w.others(0); ready != nil {
			return say("The clock moves on by %s before %s can run, as it may on a busy machine.", Time(b.End-b.Start), some(w.names(ready), len(ready)))
		}
		return say("No goroutine can run, so the clock moves on by %s.", Time(b.End-b.Start))
	case Aside:
		return say("Some code runs that the scheduler does not control.")
	default:
	}
	t, name, others := w.state.Task(b.actor), w.name(b.actor), w.others(b.actor)
	what := say("%s goes on.", name)
	if t.Wait.Kind == "" {
		what = say("%s starts.", name)
	} else if t.Wait.Kind != trace.ForTurn {
		what = say("%s has waited for %s, and goes on.", name, w.wait(t.Wait, nil, ""))
	}
	if others == nil {
		return what + " " + say("No other goroutine can run.")
	}
	return what + " " + say("The scheduler picks it, though %s could run too.", some(w.names(others), len(others)))
}

// others returns the goroutines that can run, but for one.
func (w wording) others(than int) (ids []int) {
	for _, ready := range w.ready() {
		if ready.Task != than {
			ids = append(ids, ready.Task)
		}
	}
	return ids
}

func saySwitched() string { return say("It could go on, but the scheduler switches.") }
func markRace() string    { return say("data race") }

func (c *cast) sayRace(e *trace.Event) string {
	first, second := c.name(e.Accesses[0].Task.ID), c.name(e.Task)
	if name := tidy(e.Accesses[1].Name, nameWidth); name != "" {
		return say("%s and %s have a data race on %s.", first, second, name)
	}
	return say("%s and %s have a data race.", first, second)
}

func (w wording) sayCycle() string {
	switch cycle := w.state.Cycle(); len(cycle) {
	case 0:
		return ""
	case 1:
		return say("%s waits for a lock that it holds itself.", w.name(cycle[0]))
	default:
		return say("In this cycle, each waits for a lock that the next holds: %s.", strings.Join(list(len(cycle)+1, func(i int) string {
			return w.name(cycle[i%len(cycle)])
		}), " → "))
	}
}

// fates says what becomes of goroutines that never end. Some may have begun after the last event.
func (w wording) fates(blocked []trace.Blocked) string {
	return strings.Join(list(len(blocked), func(i int) string {
		name := cmp.Or(w.tasks[blocked[i].Task.ID], tidy(blocked[i].Task.Name, nameWidth), w.unnamed(blocked[i].Task.ID))
		if blocked[i].Wait.Kind == "" {
			return say("%s goes on for ever", name)
		}
		return say("%s waits in vain for %s", name, w.wait(blocked[i].Wait, nil, ""))
	}), "; ")
}

// goroutineWait can follow "waits for".
func (w wording) goroutineWait(wait trace.Wait) string {
	object := w.objectName(wait.Object.ID)
	if w.objects[wait.Object.ID] == nil {
		object = cmp.Or(tidy(wait.Object.Name, nameWidth), say("a %s", w.kindName(wait.Object.Kind)))
	}
	switch kind := wait.Kind; {
	case (kind == trace.ForValue || kind == trace.ForRoom) && wait.Object.ID == 0:
		return say("a nil channel")
	case kind == trace.ForValue:
		return say("a value from %s", object)
	case kind == trace.ForRoom && wait.Object.Capacity == 0:
		return say("a receiver on %s", object)
	case kind == trace.ForRoom:
		return say("room in %s", object)
	case kind == trace.ForThread:
		return say("something outside the program")
	case isBehindAWriter(wait):
		return say("a read lock on %s, behind a writer", object)
	case kind == trace.ForReadLock:
		return say("a read lock on %s", object)
	case kind == trace.ForJoin:
		return say("%s to reach zero", object)
	case kind == trace.ForCondition:
		return say("a signal on %s", object)
	case kind == trace.ForSelect && len(wait.Cases) == 0:
		return say("a select with no cases")
	case kind == trace.ForSelect:
		return strings.Join(list(len(wait.Cases), func(i int) string { return w.goroutineWait(wait.Cases[i]) }), say(" or "))
	}
	return cmp.Or(tidy(phrase.Shown(wait.Label), textWidth), object)
}

func (w wording) goroutineWaitInBrief(wait trace.Wait) string {
	switch wait.Kind {
	case trace.ForSelect:
		return "select"
	case trace.ForValue:
		return say("to receive")
	case trace.ForRoom:
		return say("to send")
	case trace.ForJoin:
		return "Wait"
	default:
		return w.wait(wait, nil, "")
	}
}

// isBehindAWriter reports whether a reader is kept out by a writer that was waiting, and not by a holder.
func isBehindAWriter(wait trace.Wait) bool {
	return wait.Kind == trace.ForReadLock && wait.Object.Level > 0
}

func valueOf(e *trace.Event) string { return cmp.Or(tidy(e.Value, valueWidth), say("a value")) }

// goroutineChange returns "" for a change that the rest of the step makes plain.
func (w wording) goroutineChange(b *beat, d deed) string {
	e, object := d.events[0], w.objectName(d.about)
	switch kind, own := e.Object.Kind, e.Task == b.actor; {
	case kind == trace.Channel:
		return w.channelChange(d, own)
	case !own && e.Change == trace.Acquired:
		return say("It hands %s on to %s.", object, w.name(e.Task))
	case !own && e.Change == trace.Shared:
		return say("It lets %s lock %s for reading.", w.name(e.Task), object)
	case !own:
		return ""
	case kind == trace.Variable && e.Value == "" && e.Change == trace.Got:
		return say("It reads %s.", object)
	case kind == trace.Variable && e.Value == "":
		return say("It writes %s.", object)
	case e.Change == trace.Shared:
		return say("It locks %s for reading.", object)
	case kind == trace.Variable && e.Change == trace.Got:
		return say("It reads %s from %s.", valueOf(e), object)
	case kind == trace.Variable:
		return say("It writes %s to %s.", valueOf(e), object)
	case e.Change == trace.Acquired:
		return say("It locks %s.", object)
	case e.Change == trace.Released:
		return say("It unlocks %s.", object)
	case e.Change == trace.Added || e.Change == trace.Done:
		return say("It brings %s to %s.", object, phrase.Number(e.Object.Unfinished))
	case e.Change == trace.Notified:
		return say("It signals %s.", object)
	}
	return ""
}

func (w wording) channelChange(d deed, own bool) string {
	switch e, channel := d.events[0], w.objectName(d.about); {
	case e.Change == trace.Closed:
		return say("It closes %s.", channel)
	case e.Change == trace.Put && own:
		return say("It sends %s on %s.", valueOf(e), channel)
	case e.Change == trace.Put && e.Object.Capacity > 0 && e.Task != 0:
		return say("That makes room for %s, which %s was waiting to send.", valueOf(e), w.name(e.Task))
	case e.Change != trace.Got, d.sent == nil && !own:
		return ""
	case !own:
		return say("It hands that to %s, which was waiting.", w.name(e.Task))
	case d.sent == nil && e.Object.Closed:
		return say("It finds %s closed.", channel)
	case d.sent == nil || d.sent.Task == 0:
		return say("It receives from %s.", channel)
	default:
		return say("It receives %s from %s, sent by %s.", valueOf(d.sent), channel, w.name(d.sent.Task))
	}
}

func (w wording) saySelected(e *trace.Event) string {
	if e.Count == 0 {
		return say("No case of its select is ready, so it takes the default.")
	}
	return say("Its select takes case %d: %s.", e.Count, w.goroutineWait(e.Wait))
}

func markSelected(number int) string {
	if number == 0 {
		return "default"
	}
	return say("case %d", number)
}

// markMoved labels a goroutine's own use of a channel or a variable.
func markMoved(p *prop, e, sent *trace.Event) string {
	switch {
	case p.Kind == trace.Variable && e.Change == trace.Got:
		return say("reads %s", cmp.Or(tidy(e.Value, valueWidth), p.label))
	case p.Kind == trace.Variable && e.Value == "":
		return say("writes %s", p.label)
	case p.Kind == trace.Variable:
		return say("%s = %s", p.label, valueOf(e))
	case p.Kind != trace.Channel:
		return ""
	case e.Change == trace.Closed:
		return say("close(%s)", p.label)
	case e.Change == trace.Put:
		return say("%s ← %s", p.label, valueOf(e))
	case sent != nil && sent.Task != 0:
		return say("%s ← %s", valueOf(sent), p.label)
	}
	return say("← %s", p.label)
}

// goroutinesItem is a panel's item for anything but a lock.
func goroutinesItem(name string, o *state.Object) string {
	switch {
	case o.Kind == trace.WaitGroup:
		return say("%s: at %s", name, phrase.Number(o.Unfinished))
	case o.Kind == trace.Variable && len(o.Values) > 0 && o.Values[0].Value != "":
		return say("%s: %s", name, valueOf(o.Values[0]))
	case o.Kind != trace.Channel:
		return name
	case o.Closed && o.Level == 0:
		return say("%s: closed", name)
	case o.Capacity == 0:
		return say("%s: unbuffered", name)
	}
	item := say("%s: holds %s of %s", name, phrase.Number(o.Level), phrase.Number(o.Capacity))
	if o.Level > 0 && o.Level == len(o.Values) {
		item = say("%s (%s)", item, strings.Join(list(o.Level, func(i int) string { return valueOf(o.Values[i]) }), ", "))
	}
	if o.Closed {
		return say("%s, closed", item)
	}
	return item
}
