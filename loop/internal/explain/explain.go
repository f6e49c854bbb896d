// Package explain puts a loop's facts into words. What it returns is English,
// since it becomes part of errors and events; phrase.Shown has the translation.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// MaxListed bounds the tasks that one report names.
const MaxListed = 20

var objectWaits = map[trace.WaitKind]string{
	trace.ForTurn:      "its next turn",
	trace.ForPush:      "somebody to push it",
	trace.ForFuture:    "a Future",
	trace.ForThread:    "blocking work on a goroutine",
	trace.ForPermit:    "a permit of a Semaphore",
	trace.ForEvent:     "an Event to be set",
	trace.ForValue:     "a value from a Queue",
	trace.ForRoom:      "room in a Queue",
	trace.ForJoin:      "a TaskDone for every value of a Queue",
	trace.ForCondition: "a Condition to be notified",
}

// verbs names the function behind each wait for tasks, and behind its callback.
var verbs = map[string]string{
	string(trace.ForShield):      "Shield",
	string(trace.ForGather):      "Gather",
	string(trace.ForAll):         "Wait",
	string(trace.ForFirst):       "Wait",
	string(trace.ForFirstError):  "Wait",
	string(trace.TellsWait):      "Wait",
	string(trace.ForGroup):       "Group",
	string(trace.ForAsCompleted): "AsCompleted",
}

// words explains in one language.
type words struct{ phrase.Language }

// Wait finishes the sentence "the task waits for ...". It and [Callback] run on every
// observed task's stack, so the common waits do without fmt, which would make that grow.
func Wait(w *trace.Wait, awaited []int, name func(task int) string) string {
	return words{phrase.English}.wait(w, awaited, name)
}

func (l words) wait(w *trace.Wait, awaited []int, name func(task int) string) string {
	switch w.Kind {
	case trace.ForOther:
		return w.Label
	case trace.ForSleep:
		return "Sleep(" + w.Length.String() + ")"
	case trace.ForTask:
		return l.names(awaited, name)
	case trace.ForLock:
		return l.lock(w.Object.Holders)
	case trace.ForBarrier:
		return l.Say("a Barrier that %d of %d tasks have reached", w.Object.Level, w.Object.Capacity)
	default:
	}
	if verb, found := verbs[string(w.Kind)]; found {
		return verb + "(" + l.names(awaited, name) + ")"
	}
	return l.Text(objectWaits[w.Kind])
}

func (l words) lock(holders []trace.TaskRef) string {
	switch {
	case len(holders) == 0:
		return l.Text("a Lock")
	case holders[0].Finished && holders[0].ID == 0:
		return l.Say("a Lock that %s of an earlier run never released", holders[0].Name)
	case holders[0].Finished:
		return l.Say("a Lock that %s never released", holders[0].Name)
	}
	return l.Say("a Lock held by %s", holders[0].Name)
}

func (l words) names(tasks []int, name func(task int) string) string {
	const shown = 4
	var all []string
	for _, task := range tasks[:min(len(tasks), shown)] {
		all = append(all, name(task))
	}
	if len(tasks) > shown {
		all = append(all, l.Say("and %d more", len(tasks)-shown))
	}
	return strings.Join(all, ", ")
}

// Callback says what the timer or callback of e does. Owner names the task that it serves.
func Callback(e *trace.Event, owner string) string {
	switch e.Purpose {
	case trace.EndsSleep:
		return owner + "'s Sleep(" + e.Length.String() + ") is over"
	case trace.EndsTimeout:
		return owner + "'s WaitFor(" + e.Length.String() + ") runs out"
	case trace.EndsRun:
		return "the run ends"
	case trace.CallsFunction, trace.ServesLibrary:
		return callback(e.Name)
	default:
		return verbs[string(e.Purpose)] + " hears that a task has finished"
	}
}

func callback(name string) string {
	if name == "" {
		return "a callback"
	}
	return "callback " + name
}

// Deadlock says who waits for what.
func Deadlock(blocked []trace.Blocked) string {
	return phrase.Keep(func(l phrase.Language) string { return words{l}.deadlock(blocked) })
}

func (l words) deadlock(blocked []trace.Blocked) string {
	text := l.Text("every task waits, and nothing is left to wake one") + l.list(blocked)
	if slices.ContainsFunc(blocked, func(b trace.Blocked) bool { return b.Wait.Kind == trace.ForFuture }) {
		text += "\n" + l.Text("If a goroutine is to complete the Future, say so first with t.Loop().Hold(), or use loop.Blocking.")
	}
	if slices.ContainsFunc(blocked, func(b trace.Blocked) bool {
		return slices.ContainsFunc(b.Wait.Object.Holders, func(t trace.TaskRef) bool { return t.Finished && t.ID == 0 })
	}) {
		text += "\n" + l.Text("A Lock stays held after its run. Make a new one: in a notebook, run the cell that declares it again.")
	}
	return text
}

func (l words) list(blocked []trace.Blocked) string {
	name := func(task int) string {
		return blocked[slices.IndexFunc(blocked, func(b trace.Blocked) bool { return b.Task.ID == task })].Task.Name
	}
	var text strings.Builder
	for _, b := range blocked[:min(len(blocked), MaxListed)] {
		text.WriteString("\n  " + l.Say("%s waits for %s", Task(b.Task), l.wait(&b.Wait, b.Awaited, name)) + l.at(b.Pos))
	}
	if len(blocked) > MaxListed {
		text.WriteString("\n  " + l.Say("and %d more", len(blocked)-MaxListed))
	}
	return text.String()
}

// Task gives a task's number and name, as in: task 2 (ping).
func Task(t trace.TaskRef) string { return fmt.Sprintf("task %d (%s)", t.ID, t.Name) }

// At returns ", at file:line", or nothing for a position that is not known.
func At(p host.Position) string {
	return phrase.Keep(func(l phrase.Language) string { return words{l}.at(p) })
}

func (l words) at(p host.Position) string {
	if p.Line == 0 {
		return ""
	}
	return l.Say(", at %v", p)
}

const slowAdvice = "No other task can run meanwhile: wait with loop.Sleep, and give slow or blocking calls to loop.Blocking."

// Warning words w. If it is about an error, that is err.
func Warning(w *trace.Warning, err error) string {
	text := phrase.Keep(func(l phrase.Language) string { return "loop: " + words{l}.warning(w) })
	if err != nil {
		text += ": " + err.Error()
	}
	return text
}

func (l words) warning(w *trace.Warning) string {
	who := Task(w.Task)
	switch {
	case w.Callback && w.Task.Name == "":
		who = l.Text("a callback")
	case w.Callback:
		who = callback(w.Task.Name)
	case w.Spawned.Line != 0:
		who = l.Say("%s, spawned at %v,", who, w.Spawned)
	}
	switch w.Kind {
	case trace.Slow:
		if w.Pos.Line != 0 {
			return l.Say("%s held the loop for more than %v before it next awaited, at %v. %s", who, w.Length, w.Pos, l.Text(slowAdvice))
		}
		return l.Say("%s held the loop for more than %v. %s", who, w.Length, l.Text(slowAdvice))
	case trace.Stuck:
		return l.Say("%s has held the loop for %v and still does. %s", who, w.Length, l.Text(slowAdvice))
	case trace.Unretrieved:
		return l.Say("%s failed, and nobody retrieved its error", who)
	case trace.MoreUnretrieved:
		return l.Say("%d more tasks failed unnoticed, among them %s", w.Count, Task(w.Task))
	case trace.CallbackPanic:
		return l.Say("%s panicked", who)
	case trace.ThreadFailed:
		return l.Say("blocking work failed after %s had stopped waiting for it", Task(w.Task))
	case trace.ThreadsLinger:
		return l.Say("the run is over, but waits for %d Blocking call(s) that ignore their context", w.Count)
	case trace.EndedByForce:
		return l.Text("the run is over, but these tasks went on after they were cancelled, and are ended by force:") +
			l.list(w.Blocked) + "\n" + l.Text("When Await returns an error, clean up briefly and return it.")
	case trace.NeverRuns:
		return l.Say("%s will never run: its loop has closed", Task(w.Task))
	}
	return ""
}
