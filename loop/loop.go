package loop

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// An EventLoop runs tasks and callbacks, one at a time. Make one with [New], or
// let [Run] make one. Loops share nothing, so each goroutine may run its own.
//
// Any goroutine may call a loop's methods. A call from outside a running loop
// takes effect at the start of its next turn.
type EventLoop struct {
	ready  []entry // what the next turn runs, first in, first out
	batch  []entry // what this turn has yet to run
	spare  []entry // the last turn's batch, kept for its memory
	timers timerHeap
	turns  int
	scope  *Scope // of the entry that is running

	callbackValues []binding // the task-local values of the callback that is running

	tasks  taskList   // unfinished, oldest first
	failed []*Task    // finished with an error that may never be read
	idle   []*carrier // coroutines between tasks
	stack  stack      // of the goroutine that runs the loop

	began      time.Time
	virtual    bool
	virtualNow atomic.Int64
	alarm      *time.Timer // ends a real wait

	lastTask  atomic.Int64
	lastTimer int

	// The way in for other goroutines: see callin.go.
	runner   atomic.Uintptr       // the goroutine that runs the loop, or 0
	resumed  atomic.Pointer[Task] // the task that runs now, or ran last
	mu       sync.Mutex
	inbox    []func()
	hasMail  atomic.Bool
	doorbell chan struct{}
	holds    atomic.Int64
	workers  atomic.Int64 // goroutines started by Blocking

	stopping bool
	closing  bool
	closed   bool
	runs     int             // how many runs have begun
	owner    any             // the host's owner of this run
	stopped  <-chan struct{} // the host's Stop button

	ctx       context.Context
	values    []binding
	observer  *observer // nil unless somebody watches
	watchdog  watchdog
	onWarning func(message string, err error)
}

// A job is something that the loop can run: a task's next step, or a callback.
type job interface {
	// run is given the future whose completion queued the job, if one did.
	run(from *future)
	// describe names the job for an observer.
	describe(from *future) string
}

// An entry is a place in the ready queue.
type entry struct {
	job   job
	from  *future
	scope *Scope
}

// New returns a loop with nothing to do yet. Its tasks survive from one run to
// the next; [EventLoop.Close] ends those that are left.
func New(opts ...Option) *EventLoop {
	l := &EventLoop{began: time.Now(), doorbell: make(chan struct{}, 1), ctx: context.Background()}
	l.watchdog.limit = defaultSlowAfter
	for _, opt := range opts {
		opt(l)
	}
	return l
}

// turn is the heart of the loop. Timers that are due go behind what is ready
// already, and then that batch runs. Whatever the batch makes ready waits for
// the next turn, so no task can starve the others by being always ready.
func (l *EventLoop) turn() {
	l.turns++
	l.readMail()
	l.queueDueTimers()
	l.watchdog.reset() // the loop's own work is no task's fault

	batch := l.ready
	l.batch, l.ready = batch, l.spare[:0]
	for len(l.batch) > 0 {
		e := l.batch[0]
		l.batch = l.batch[1:]
		l.scope = e.scope
		if l.observer == nil {
			e.job.run(e.from)
		} else {
			l.observer.run(e)
		}
		if e.scope != nil {
			e.scope.entryDone()
		}
		l.watchdog.reset()
	}
	l.scope = nil
	clear(batch)
	l.spare = batch
}

// queue puts j at the back of the ready queue.
func (l *EventLoop) queue(j job, from *future) {
	scope := l.scope
	if t, ok := j.(*Task); ok {
		scope = t.scope
	}
	l.queueIn(scope, j, from)
}

func (l *EventLoop) queueIn(scope *Scope, j job, from *future) {
	l.ready = append(l.ready, entry{j, from, scope})
	if scope != nil {
		scope.pending++
	}
	if l.observer != nil {
		l.observer.queued(j, from)
	}
}

// CallSoon puts f at the back of the ready queue. A callback is no task: it
// cannot await. If it panics, the panic is reported and the loop goes on.
func (l *EventLoop) CallSoon(f func()) {
	c := l.newCallback("CallSoon", f)
	if l.inside() {
		l.queue(c, nil)
		return
	}
	l.callIn(func() { l.queue(c, nil) })
}

// A callback is a user's function in the ready queue.
type callback struct {
	loop     *EventLoop
	f        func()
	values   []binding // of the task that queued it, for tasks that it spawns
	internal bool      // a library's bookkeeping
}

func (l *EventLoop) newCallback(caller string, f func()) *callback {
	if f == nil {
		panic("loop: " + caller + " needs a function, and got nil")
	}
	return &callback{loop: l, f: f, values: l.inheritance()}
}

func (c *callback) run(*future) {
	c.loop.resumed.Store(nil)
	c.loop.callbackValues = c.values
	defer func() { c.loop.callbackValues = nil }()
	if err := protect(func() error { c.f(); return nil }); err != nil {
		c.loop.unhandled(c.describe(nil)+" panicked", err)
	}
	if c.loop.watchdog.overdue() {
		c.loop.warnSlow(c.describe(nil), "")
	}
}

func (c *callback) describe(*future) string {
	if name := funcName(c.f); name != "" {
		return "callback " + name
	}
	return "a callback"
}
