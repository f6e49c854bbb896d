package loop

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
)

// maxListed bounds the tasks that one report names.
const maxListed = 20

func (l *EventLoop) warn(message string) { l.report(message, nil) }

func (l *EventLoop) unhandled(message string, err error) {
	l.report(fmt.Sprintf("loop: %s: %v", message, err), err)
}

func (l *EventLoop) report(message string, err error) {
	if l.observer != nil {
		l.observer.emit(TraceEvent{Kind: Warned, Text: message, Err: err})
	}
	if l.onWarning != nil {
		l.onWarning(message, err)
	} else {
		tellUser(message, err)
	}
}

func tellUser(message string, err error) {
	if err == nil {
		host.Warnings.Warn(message)
	} else {
		host.Warnings.Unhandled(message, err)
	}
}

// deadlock says who waits for what.
func (l *EventLoop) deadlock() error {
	tasks, advice := l.tasks.all(), ""
	if slices.ContainsFunc(tasks, func(t *Task) bool { return t.reason().text == aFuture }) {
		advice = "\nIf a goroutine is to complete the Future, say so first with t.Loop().Hold(), or use loop.Blocking."
	}
	err := fmt.Errorf("%w: every task waits, and nothing is left to wake one%s%s", ErrDeadlock, listWaits(tasks), advice)
	if l.observer != nil {
		l.observer.emit(TraceEvent{Kind: Deadlocked, Err: err})
	}
	return err
}

func listWaits(tasks []*Task) string {
	var b strings.Builder
	for _, t := range tasks[:min(len(tasks), maxListed)] {
		fmt.Fprintf(&b, "\n  %v waits for %s%s", t, t.reason().text, at(t.position()))
	}
	if len(tasks) > maxListed {
		fmt.Fprintf(&b, "\n  and %d more", len(tasks)-maxListed)
	}
	return b.String()
}

func (t *Task) reason() reason {
	if t.awaiting == nil {
		return reason{text: "its next turn"}
	}
	return t.awaiting.explain()
}

func at(p Position) string {
	if p.Line == 0 {
		return ""
	}
	return ", at " + p.String()
}

// noteFailure keeps a failed task until the run ends, in case nobody asks for its error.
func (l *EventLoop) noteFailure(t *Task) {
	if len(l.failed) == cap(l.failed) {
		l.forgetRetrieved()
		l.failed = slices.Grow(l.failed, len(l.failed))
	}
	l.failed = append(l.failed, t)
}

func (l *EventLoop) forgetRetrieved() {
	l.failed = slices.DeleteFunc(l.failed, func(t *Task) bool { return t.retrieved.Load() })
}

// reportUnretrieved tells of the failures that nobody has asked about, and
// that no entry of the ready queue is about to.
func (l *EventLoop) reportUnretrieved(tell func(message string, err error)) {
	if l.forgetRetrieved(); len(l.failed) == 0 {
		return
	}
	awaited := map[*future]bool{}
	for _, e := range l.ready {
		awaited[e.from] = true
	}
	lost := slices.DeleteFunc(slices.Clone(l.failed), func(t *Task) bool { return awaited[&t.future] })
	l.failed = slices.DeleteFunc(l.failed, func(t *Task) bool { return !awaited[&t.future] })

	for _, t := range lost[:min(len(lost), maxListed)] {
		tell(t.introduce()+" failed, and nobody retrieved its error", t.err)
	}
	if len(lost) > maxListed {
		rest := lost[maxListed:]
		worst := max(0, slices.IndexFunc(rest, func(t *Task) bool { return isPanic(t.err) }))
		tell(fmt.Sprintf("%d more tasks failed unnoticed, among them %v", len(rest), rest[worst]), rest[worst].err)
	}
}

const noTask = "loop: this is no task: a coroutine gets its task from loop.Run or Spawn, as its parameter t"

// misused deals with an await by code that is not the task's own coroutine. On
// a loop it panics, which fails the guilty task. On a plain goroutine a panic
// would skip whatever tells others that it has finished, so it returns an error.
func (t *Task) misused() error {
	l := t.Loop()
	const rule = "a coroutine may only await on its own task, the t that it was given"
	switch running := l.current(); {
	case running != nil:
		panic(fmt.Sprintf("loop: %v awaited with the handle of %v%s: %s", running, t, at(Caller()), rule))
	case host.CalledFrom((*carrier).carry):
		panic(fmt.Sprintf("loop: a task of another loop awaited with the handle of %v%s: %s", t, at(Caller()), rule))
	case l.inside():
		panic(fmt.Sprintf("loop: a callback awaited with the handle of %v%s: a callback cannot await, but it can Spawn a task that does", t, at(Caller())))
	}
	problem := fmt.Sprintf("loop: a plain goroutine awaited with the handle of %v%s: %s. "+
		"Use t.Spawn in place of the go statement, or loop.Blocking", t, at(Caller()), rule)
	if t.Done() {
		problem = fmt.Sprintf("loop: Await on %v, which has finished%s: %s", t, at(Caller()), rule)
	}
	tellUser(problem, nil)
	return errors.New(problem)
}

func (t *Task) mustBeAbleToWaitFor(task *Task, verb string) {
	switch {
	case task == nil || task.loop == nil:
		panic("loop: " + verb + " needs a task that Spawn returned, and got none")
	case task == t && verb == "Join":
		panic(fmt.Sprintf("loop: %v cannot Join itself: it would wait for ever", t))
	case task.loop != t.Loop() && !task.Done():
		panic(fmt.Sprintf("loop: %v belongs to another loop: %s can only wait for a task on its own", task, verb))
	}
}
