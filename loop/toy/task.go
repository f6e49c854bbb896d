// Package toy is the smallest event loop that works: a queue of generators. It
// follows the design of the article "Bất đồng bộ trong Python - Event loop |
// Phần 2", and is here to be compared with package loop.
//
// A [Task] runs until it yields the task that should be queued next: itself, to
// go on later, or a child, to wait for it. A task that ends hands back its
// waiter. The [EventLoop] takes a task from the queue, executes it, and queues
// whatever comes back. There is nothing else.
//
// # What it gets wrong
//
// Each of these is kept, because it shows why a real loop has futures and timers:
//
//   - [Sleep] polls the clock, so waiting uses a whole processor.
//   - Its time counts from when it is built, not from when it is yielded.
//   - If a child is given no waiter, its parent is never queued again, and vanishes.
//   - Two children with the same waiter wake it twice.
//   - Tasks have no results and no errors, and a panic ends the whole loop.
//
// Unlike the article's, this loop can be stopped.
package toy

import (
	"iter"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// A Task is a generator, and the task that waits for it to end.
type Task struct {
	name   string
	waiter *Task
	body   func(self *Task, yield func(*Task) bool)

	next    func() (*Task, bool)
	stop    func()
	running bool
	done    bool
	owner   any // in a notebook, whose Stop button ends it: a later cell may resume it

	polls    bool          // it is a Sleep
	traced   bool          // so its yields note their line
	pausedAt loop.Position // of its last yield
}

// NewTask returns a task that has not started. Its body pauses by calling yield
// with the task to queue next. yield always returns true: it has a result so that
// the body has the shape of a Go iterator. The waiter may be nil.
func NewTask(name string, waiter *Task, body func(self *Task, yield func(*Task) bool)) *Task {
	if body == nil {
		panic(phrase.Sprintf("toy: NewTask needs a body, and got nil"))
	}
	return &Task{name: name, waiter: waiter, body: body}
}

// Execute runs the task up to its next yield, and returns what it yields. Once
// the body has ended, it returns the waiter, each time it is called.
func (t *Task) Execute() *Task {
	if t.running {
		panic(phrase.Sprintf("toy: task %s is running already: yield it, or push it", t.name))
	}
	if t.next == nil {
		t.next, t.stop = iter.Pull(t.generate)
	}
	t.owner = host.Stop.Owner()
	t.running = true
	defer func() { t.running = false }()
	if yielded, ok := t.next(); ok {
		return yielded
	}
	return t.waiter
}

// Name returns the name that the task was given.
func (t *Task) Name() string { return t.name }

// Waiter returns the task that is queued when this one ends, or nil.
func (t *Task) Waiter() *Task { return t.waiter }

// Done reports whether the task's body has ended.
func (t *Task) Done() bool { return t.done }

// closing is the panic that unwinds a paused task, like Python's GeneratorExit.
type closing struct{}

func (t *Task) generate(yield func(*Task) bool) {
	closed := false
	defer func() {
		t.done = true
		if closed {
			_ = recover()
		} else if host.Present() {
			if value := recover(); value != nil {
				panic(host.Carry(value))
			}
		}
	}()
	t.body(t, func(next *Task) bool {
		if t.traced && !t.polls {
			t.pausedAt = loop.Caller()
		}
		if closed = !yield(next); closed {
			panic(closing{})
		}
		host.Stop.Adopt(t.owner)
		return true
	})
}
