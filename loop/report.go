package loop

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/explain"
)

// warn tells the user what no call can return. If that is an error, it is err.
func (l *EventLoop) warn(w *trace.Warning, err error) {
	text := explain.Warning(w, err)
	if o := l.hooks.observer; o != nil {
		o.Emit(&trace.Event{Kind: trace.Warned, Warning: w, Text: text, Err: err})
	}
	switch {
	case l.onWarning != nil:
		l.onWarning(text, err)
	case err != nil:
		host.Warnings.Unhandled(text, err)
	default:
		host.Warnings.Warn(text)
	}
}

// warnOnly is warn where none of the user's code may be called.
func warnOnly(w *trace.Warning, err error) { host.Warnings.Warn(explain.Warning(w, err)) }

func (t *Task) warning(kind trace.WarningKind) *trace.Warning {
	w := &trace.Warning{Kind: kind, Task: trace.TaskRef{ID: t.id, Name: t.Name(), Finished: t.Done()}}
	if t.origin != nil {
		w.Spawned = *t.origin
	}
	return w
}

// warnSlow says that the task has held the loop too long, once for each task.
func (t *Task) warnSlow(pausing bool) {
	const many = 10_000 // so many spawns take a while, and the task cannot help that
	if g, ok := t.awaiting.(*gathering); t.warned || t.killed || ok && len(g.children) >= many {
		return
	}
	t.warned = true
	w := t.warning(trace.Slow)
	if w.Length = t.loop.hooks.watchdog.Limit; pausing {
		w.Pos = host.Caller()
	}
	t.loop.warn(w, nil)
}

// warnStuck is called on the watchdog's goroutine.
func (l *EventLoop) warnStuck(held time.Duration) {
	if l.onWarning != nil {
		return
	}
	w := &trace.Warning{Kind: trace.Stuck, Callback: true}
	if t := l.resumed.Load(); t != nil {
		w = t.warning(trace.Stuck)
	}
	w.Length = held
	host.Stop.Adopt(l.owner)
	warnOnly(w, nil)
}

// deadlock says who waits for what.
func (l *EventLoop) deadlock() error {
	blocked := l.blocked()
	err := fmt.Errorf("%w: %s", ErrDeadlock, explain.Deadlock(blocked))
	if o := l.hooks.observer; o != nil {
		o.Emit(&trace.Event{Kind: trace.Deadlocked, Blocked: blocked, Err: err})
	}
	return err
}

// blocked returns what each unfinished task waits for.
func (l *EventLoop) blocked() []trace.Blocked {
	all := make([]trace.Blocked, l.tasks.Len())
	for i, t := range l.allTasks() {
		b := &all[i]
		b.Task, b.Wait.Kind = l.refer(t), trace.ForTurn
		if t.awaiting != nil && !t.awaiting.outcome().done.Load() {
			b.Awaited = ids(t.describeWait(&b.Wait))
		}
		if i < explain.MaxListed {
			b.Pos = t.stack.Position()
		}
	}
	return all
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
func (l *EventLoop) reportUnretrieved(warn func(*trace.Warning, error)) {
	if l.forgetRetrieved(); len(l.failed) == 0 {
		return
	}
	awaited := map[*Task]bool{}
	for e := range l.ready.All() {
		if e.from != nil {
			awaited[e.from.source] = true
		}
	}
	lost := slices.DeleteFunc(slices.Clone(l.failed), func(t *Task) bool { return awaited[t] })
	l.failed = slices.DeleteFunc(l.failed, func(t *Task) bool { return !awaited[t] })

	listed := min(len(lost), explain.MaxListed)
	for _, t := range lost[:listed] {
		warn(t.warning(trace.Unretrieved), t.err)
	}
	if rest := lost[listed:]; len(rest) > 0 {
		worst := rest[max(0, slices.IndexFunc(rest, func(t *Task) bool { return isPanic(t.err) }))]
		w := worst.warning(trace.MoreUnretrieved)
		w.Count = len(rest)
		warn(w, worst.err)
	}
}
