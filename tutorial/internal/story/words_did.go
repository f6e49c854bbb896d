package story

import (
	"path"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
)

// maxDeeds is how many sentences tell what one step does.
const maxDeeds = 10

// did says what a beat does. The state is that after it.
func (w wording) did(b *beat) (sentences []string) {
	for i, d := range b.deeds {
		switch {
		case i < maxDeeds/2 || i >= len(b.deeds)-maxDeeds/2:
			sentences = append(sentences, w.deed(b, d))
		case i == maxDeeds/2:
			sentences = append(sentences, say("It does more, which is left out here."))
		}
	}
	if b.Blocked > 0 {
		sentences = append(sentences, say("This turn blocks the loop for %s, in which no other task can run.", Time(b.Blocked)))
	}
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

func (w wording) deed(b *beat, d deed) string {
	each := func(name func(*trace.Event) string) string {
		var names []string
		for _, e := range d.events {
			names = append(names, name(e))
		}
		return some(names, d.count)
	}
	task := func(e *trace.Event) string { return w.name(e.Task) }
	if w.goroutines && d.verb == spawns {
		return say("It starts %s.", each(task))
	}
	switch e := d.events[0]; d.verb {
	case prints:
		return say("It prints %s.", each(func(e *trace.Event) string { return quote(tidy(e.Text, textWidth)) }))
	case notes:
		return say("It notes %s.", each(func(e *trace.Event) string { return quote(tidy(noteText(e), textWidth)) }))
	case spawns:
		return say("It spawns %s.", each(task))
	case queues:
		return say("It queues %s.", each(callbackName))
	case wakes:
		return say("It wakes %s.", each(task))
	case endWakes:
		return say("That wakes %s.", each(task))
	case cancels:
		return say("It cancels %s.", each(task))
	case cancelsItself:
		return say("It cancels itself.")
	case passesOn:
		return say("The cancellation is passed on to %s.", each(task))
	case groupCancels:
		return say("The %s of %s cancels %s.", w.term("Group"), w.name(d.about), each(task))
	case isStopped:
		return say("It is stopped.")
	case selects:
		return w.saySelected(e)
	case races:
		return w.sayRace(e)
	case ends:
		return sayOutcome(b.Outcome, e.Err)
	case pauses:
		if e.Wait.Kind == trace.ForTurn {
			return say("It yields, to the back of the queue.")
		}
		return say("It waits for %s.", w.waitThen(e))
	default:
		if w.goroutines {
			return w.goroutineChange(b, d)
		}
		return sayChange(e.Change, e.Object.Kind, w.objectName(d.about), d.count)
	}
}

func sayOutcome(outcome Outcome, err error) string {
	switch outcome {
	case Finished:
		return say("It finishes.")
	case Cancelled:
		return say("It ends as cancelled.")
	default:
		return say("It fails with %s.", quote(phrase.Error(err, textWidth)))
	}
}

// sayChange returns "" for a change that the rest of the step makes plain.
func sayChange(change trace.Change, kind trace.ObjectKind, object string, times int) string {
	permits, values := count(times, "a permit", "%s permits"), count(times, "a value", "%s values")
	switch {
	case change == trace.Acquired && kind == trace.Semaphore:
		return say("It takes %s of %s.", permits, object)
	case change == trace.Released && kind == trace.Semaphore:
		return say("It releases %s of %s.", permits, object)
	case change == trace.Acquired:
		return say("It takes %s.", object)
	case change == trace.Released:
		return say("It releases %s.", object)
	case change == trace.Put:
		return say("It puts %s in %s.", values, object)
	case change == trace.Got:
		return say("It takes %s from %s.", values, object)
	case change == trace.Done && kind == trace.Queue:
		return say("It marks %s of %s as done.", values, object)
	case change == trace.Closed && kind == trace.Queue:
		return say("It shuts %s down.", object)
	case change == trace.Set:
		return say("It sets %s.", object)
	case change == trace.Cleared:
		return say("It clears %s.", object)
	case change == trace.Notified:
		return say("It notifies %s.", object)
	}
	return ""
}

// ourLabels are those of the notes that durable and toy make.
var ourLabels = []string{"ran", "re-run", "replayed", "crash", "vanished", "woken twice"}

// noteText puts a note's label before its text, unless the text begins so itself.
func noteText(e *trace.Event) string {
	if i := slices.Index(ourLabels, e.Label); i >= 0 && !strings.HasPrefix(e.Text, e.Label) {
		return strings.TrimSuffix(phrase.Text(ourLabels[i])+": "+phrase.Shown(e.Text), ": ")
	}
	if strings.HasPrefix(e.Text, e.Label) {
		return e.Text
	}
	return strings.TrimSuffix(e.Label+": "+e.Text, ": ")
}

// source lists the lines between which a beat runs.
func (b *beat) source() (lines []string) {
	add := func(word string, p loop.Position) {
		if p.Line != 0 {
			p.File = path.Base(p.File)
			lines = append(lines, strings.TrimSpace(say("%-7s %s  %s", word, tidy(p.String(), nameWidth), tidy(strings.TrimSpace(p.Source), textWidth))))
		}
	}
	add(say("resumes"), b.resumes)
	if b.last != nil && b.last.Kind == trace.TaskPaused {
		add(say("pauses"), b.last.Pos)
	} else {
		add(say("prints"), b.lastLine)
	}
	return lines
}
