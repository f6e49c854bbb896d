package loop

import (
	"context"
	"time"
)

// An Option configures the loop that [New] or [Run] makes.
type Option func(*EventLoop)

// VirtualClock makes time jump to the next timer whenever all tasks wait, so
// that an hour's sleep takes no time and every run is the same. Code that runs
// takes no virtual time. But nobody knows when [Blocking] work will end, or a
// goroutine that was announced by [EventLoop.Hold] will call in: while one is
// outstanding, the virtual clock keeps the real one's pace, in whole milliseconds.
func VirtualClock() Option {
	return func(l *EventLoop) { l.clock.Virtual = true }
}

// WithContext ends a run, with an error that wraps the context's, when ctx is
// done. [Blocking] work receives a context derived from it.
func WithContext(ctx context.Context) Option {
	need(ctx != nil, "WithContext needs a context")
	return func(l *EventLoop) { l.ctx = ctx }
}

// WithValue gives every task a task-local value to begin with: see [Task.Value].
func WithValue(key, value any) Option {
	return func(l *EventLoop) { l.values = bind(l.values, key, value) }
}

const defaultSlowAfter = 100 * time.Millisecond

// SlowAfter sets how long a task or callback may hold the loop before it is
// warned about. The default is 100 ms; zero turns the warning off.
func SlowAfter(d time.Duration) Option {
	return func(l *EventLoop) { l.hooks.watchdog.Limit = d }
}

// OnWarning sends the loop's warnings to f and not to stderr. If the warning is
// about an error that nobody retrieved, err is that error; otherwise it is nil.
func OnWarning(f func(message string, err error)) Option {
	return func(l *EventLoop) { l.onWarning = f }
}

// A TaskOption configures a task as it is spawned.
type TaskOption func(*Task)

// WithName names a task. By default it has the name of its function.
func WithName(name string) TaskOption {
	return func(t *Task) { t.name = name }
}
