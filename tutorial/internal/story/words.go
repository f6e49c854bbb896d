package story

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// nextTurn is what a task waits for when it has only yielded.
const nextTurn = "its next turn"

// why says in one sentence why an entry of the ready queue runs now.
func (n *narrator) why(e loop.TraceEvent, c cause) string {
	name := n.name(e.Task)
	switch {
	case e.Kind == loop.CallbackStarted && c.timer != "":
		return fmt.Sprintf("The loop calls %s: its timer has run out.", tidy(e.Text, nameWidth))
	case e.Kind == loop.CallbackStarted:
		return fmt.Sprintf("The loop calls %s: %s.", tidy(e.Text, nameWidth), n.origin(c, "queued it"))
	case e.Kind == loop.TaskStarted && e.Err != nil:
		return name + " never starts: it was cancelled first."
	case e.Kind == loop.TaskStarted && c == cause{}:
		return name + " starts: it was handed to the loop, and is first in the ready queue."
	case e.Kind == loop.TaskStarted:
		return fmt.Sprintf("%s starts: %s, and it is now first in the ready queue.", name, n.origin(c, "spawned it"))
	}
	if canceller, ok := n.cancelled[e.Task]; ok && errors.Is(e.Err, loop.ErrCancelled) {
		delete(n.cancelled, e.Task)
		return fmt.Sprintf("%s resumes with ErrCancelled: %s.", name, n.origin(canceller, "cancelled it"))
	}
	wait := tidy(n.world.task(e.Task).wait, textWidth)
	if name += " resumes"; e.Err != nil {
		name += " with an error"
	}
	switch {
	case wait == nextTurn:
		return name + ": it had only yielded, and is first in the ready queue again."
	case c.timer != "":
		return fmt.Sprintf("%s: %s.", name, n.origin(c, ""))
	case c.beat != nil && c.beat.Outcome != Paused && strings.HasPrefix(n.name(c.beat.actor), wait):
		return fmt.Sprintf("%s: it waited for %s, which has ended.", name, n.name(c.beat.actor))
	case c.beat != nil && c.beat.Outcome != Paused && n.awaits(e.Task, c.beat.actor):
		return fmt.Sprintf("%s: it waited for %s, and %s has ended.", name, wait, n.name(c.beat.actor))
	}
	return fmt.Sprintf("%s: it waited for %s, and %s.", name, wait, n.origin(c, "woke it"))
}

func (n *narrator) awaits(waiter, task int) bool {
	return slices.Contains(n.world.task(waiter).awaited, task)
}

// origin words a cause, whose deed is such as "woke it".
func (n *narrator) origin(c cause, deed string) string {
	switch {
	case c.unwinding:
		return "the main task is over, so the loop cancels what is left"
	case c.timer != "" && !n.exact && !near(n.clock.now, c.due) && c.due < n.clock.now:
		return fmt.Sprintf("%s ran out at %s, but the loop was held up until now", c.timer, phrase.Duration(c.due))
	case c.timer != "":
		return c.timer + " has run out"
	case c.beat == nil:
		return "code outside the loop " + deed
	case c.beat.actor == callbacks:
		return "a callback " + deed
	}
	return n.name(c.beat.actor) + " " + deed
}

// describeTimer names the timer that an event set. Owner stands for its task.
func (r *run) describeTimer(set loop.TraceEvent, owner string) string {
	switch {
	case set.Task == 0:
		return "the timer for " + tidy(set.Text, nameWidth)
	case set.Label != "":
		return owner + " wait for " + tidy(set.Label, textWidth)
	}
	return owner + " " + tidy(timerCall(set), nameWidth)
}

func describeIO(name string, set loop.TraceEvent) string {
	return fmt.Sprintf("%s (%s)", tidy(name, nameWidth), phrase.Duration(timerLength(set)))
}

// An act is a part of the sentence on what a beat does.
type act struct {
	verb    verb
	objects []string
	count   int
}

type verb string

const (
	prints  verb = "prints"
	notes   verb = "notes"
	spawns  verb = "spawns"
	queues  verb = "queues"
	wakes   verb = "wakes"
	cancels verb = "cancels"
	says    verb = "says" // the object is the whole clause
	ends    verb = "ends" // the same, and later acts are its consequences
)

// How much one sentence lists.
const (
	maxObjects = 4
	maxActs    = 8
)

func (b *beat) act(v verb, object string) {
	last := len(b.acts) - 1
	if last < 0 || b.acts[last].verb != v || v == says {
		b.acts, last = append(b.acts, act{verb: v}), last+1
	}
	a := &b.acts[last]
	if a.count++; a.count <= maxObjects {
		a.objects = append(a.objects, object)
	}
}

// did says what a beat does.
func (b *beat) did() string {
	own, consequences := b.acts, []act(nil)
	if i := slices.IndexFunc(own, func(a act) bool { return a.verb == ends }); i >= 0 {
		own, consequences = own[:i+1], own[i+1:]
	}
	var sentence string
	if clauses := clausesOf(own); len(clauses) > 0 {
		if last := len(clauses) - 1; last > 0 {
			clauses[last] = "then " + clauses[last]
		}
		if len(consequences) > 0 {
			clauses = append(clauses, "which "+phrase.List(clausesOf(consequences)))
		}
		sentence = "It " + strings.Join(clauses, ", ") + "."
	}
	if b.Blocked > 0 {
		sentence += fmt.Sprintf(" This turn blocks the loop for %s, in which no other task can run.", phrase.Duration(b.Blocked))
	}
	return strings.TrimSpace(sentence)
}

func clausesOf(acts []act) (clauses []string) {
	if len(acts) > maxActs {
		acts = slices.Concat(acts[:maxActs/2], []act{{says, []string{"does more"}, 1}}, acts[len(acts)-maxActs/2:])
	}
	for _, a := range acts {
		clauses = append(clauses, a.clause())
	}
	return clauses
}

func (a act) clause() string {
	if a.verb == says || a.verb == ends {
		return a.objects[0]
	}
	objects := slices.Clone(a.objects)
	if a.verb == prints || a.verb == notes {
		for i, text := range objects {
			objects[i] = quote(text)
		}
	}
	if more := a.count - len(objects); more > 0 {
		objects = append(objects, phrase.Number(more)+" more")
	}
	return string(a.verb) + " " + phrase.List(objects)
}

func quote(text string) string { return "“" + text + "”" }

// source lists the lines between which a beat runs.
func (b *beat) source() (lines []string) {
	add := func(word string, p loop.Position) {
		if p.Line != 0 {
			p.File = path.Base(p.File)
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%-7s %s  %s", word, tidy(p.String(), nameWidth), tidy(strings.TrimSpace(p.Source), textWidth))))
		}
	}
	add("resumes", b.resumes)
	if b.pauses {
		add("pauses", b.leaves)
	} else {
		add("prints", b.leaves)
	}
	return lines
}

// Describe says what a picture of stories shows, for a reader who cannot see it.
func Describe(stories ...*Story) string {
	var sentences []string
	for _, s := range stories {
		sentences = append(sentences, fmt.Sprintf("Timeline of %s.", phrase.List(s.Lanes)), s.Ending)
	}
	return strings.Join(sentences, " ")
}
