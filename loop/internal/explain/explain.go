// Package explain puts a loop's facts into English. It is given nothing but
// facts, so another language needs only another package like this one.
package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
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

// Wait finishes the sentence "the task waits for ...". It and [Callback] run on
// every observed task's stack, and do without fmt, which would make that grow.
func Wait(w *trace.Wait, awaited []int, name func(task int) string) string {
	switch w.Kind {
	case trace.ForOther:
		return w.Label
	case trace.ForSleep:
		return "Sleep(" + w.Length.String() + ")"
	case trace.ForTask:
		return names(awaited, name)
	case trace.ForLock:
		return lock(w.Object.Holders)
	case trace.ForBarrier:
		return "a Barrier that " + strconv.Itoa(w.Object.Level) + " of " + strconv.Itoa(w.Object.Capacity) + " tasks have reached"
	default:
	}
	if verb, found := verbs[string(w.Kind)]; found {
		return verb + "(" + names(awaited, name) + ")"
	}
	return objectWaits[w.Kind]
}

func lock(holders []trace.TaskRef) string {
	switch {
	case len(holders) == 0:
		return "a Lock"
	case holders[0].Finished && holders[0].ID == 0:
		return "a Lock that " + holders[0].Name + " of an earlier run never released"
	case holders[0].Finished:
		return "a Lock that " + holders[0].Name + " never released"
	}
	return "a Lock held by " + holders[0].Name
}

func names(tasks []int, name func(task int) string) string {
	const shown = 4
	var all []string
	for _, task := range tasks[:min(len(tasks), shown)] {
		all = append(all, name(task))
	}
	if len(tasks) > shown {
		all = append(all, "and "+strconv.Itoa(len(tasks)-shown)+" more")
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
	text := "every task waits, and nothing is left to wake one" + list(blocked)
	if slices.ContainsFunc(blocked, func(b trace.Blocked) bool { return b.Wait.Kind == trace.ForFuture }) {
		text += "\nIf a goroutine is to complete the Future, say so first with t.Loop().Hold(), or use loop.Blocking."
	}
	if slices.ContainsFunc(blocked, func(b trace.Blocked) bool {
		return slices.ContainsFunc(b.Wait.Object.Holders, func(t trace.TaskRef) bool { return t.Finished && t.ID == 0 })
	}) {
		text += "\nA Lock stays held after its run. Make a new one: in a notebook, run the cell that declares it again."
	}
	return text
}

func list(blocked []trace.Blocked) string {
	name := func(task int) string {
		return blocked[slices.IndexFunc(blocked, func(b trace.Blocked) bool { return b.Task.ID == task })].Task.Name
	}
	var text strings.Builder
	for _, b := range blocked[:min(len(blocked), MaxListed)] {
		fmt.Fprintf(&text, "\n  %s waits for %s%s", Task(b.Task), Wait(&b.Wait, b.Awaited, name), At(b.Pos))
	}
	if len(blocked) > MaxListed {
		fmt.Fprintf(&text, "\n  and %d more", len(blocked)-MaxListed)
	}
	return text.String()
}

// Task gives a task's number and name, as in: task 2 (ping).
func Task(t trace.TaskRef) string { return fmt.Sprintf("task %d (%s)", t.ID, t.Name) }

// At returns ", at file:line", or nothing for a position that is not known.
func At(p host.Position) string {
	if p.Line == 0 {
		return ""
	}
	return ", at " + p.String()
}

const slowAdvice = "No other task can run meanwhile: wait with loop.Sleep, and give slow or blocking calls to loop.Blocking."

// Warning words w. If it is about an error, that is err.
func Warning(w *trace.Warning, err error) string {
	who := Task(w.Task)
	if w.Callback {
		who = callback(w.Task.Name)
	} else if w.Spawned.Line != 0 {
		who += ", spawned at " + w.Spawned.String() + ","
	}
	var text string
	switch w.Kind {
	case trace.Slow:
		text = fmt.Sprintf("%s held the loop for more than %v", who, w.Length)
		if w.Pos.Line != 0 {
			text += " before it next awaited" + At(w.Pos)
		}
		text += ". " + slowAdvice
	case trace.Stuck:
		text = fmt.Sprintf("%s has held the loop for %v and still does. %s", who, w.Length, slowAdvice)
	case trace.Unretrieved:
		text = who + " failed, and nobody retrieved its error"
	case trace.MoreUnretrieved:
		text = fmt.Sprintf("%d more tasks failed unnoticed, among them %s", w.Count, Task(w.Task))
	case trace.CallbackPanic:
		text = who + " panicked"
	case trace.ThreadFailed:
		text = "blocking work failed after " + Task(w.Task) + " had stopped waiting for it"
	case trace.ThreadsLinger:
		text = fmt.Sprintf("the run is over, but waits for %d Blocking call(s) that ignore their context", w.Count)
	case trace.EndedByForce:
		text = "the run is over, but these tasks went on after they were cancelled, and are ended by force:" +
			list(w.Blocked) + "\nWhen Await returns an error, clean up briefly and return it."
	case trace.NeverRuns:
		text = Task(w.Task) + " will never run: its loop has closed"
	}
	if err != nil {
		text += ": " + err.Error()
	}
	return "loop: " + text
}
