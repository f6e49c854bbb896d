package toy

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// An EventLoop executes the tasks in its queue, first in, first out. The zero
// value is ready to use. PushTask and Stop may be called from any goroutine.
type EventLoop struct {
	// Trace, if set, records the runs. Rounds in which every task is a Sleep
	// that only polls are counted, not listed.
	Trace *loop.Trace

	mu       sync.Mutex
	queue    []*Task
	doorbell chan struct{}

	running    atomic.Bool
	stopping   atomic.Bool
	executions atomic.Int64
	started    []*Task // for Close
	recorder   *recorder
}

// NewEventLoop returns a loop with an empty queue.
func NewEventLoop() *EventLoop { return &EventLoop{} }

// PushTask adds tasks to the back of the queue.
func (l *EventLoop) PushTask(tasks ...*Task) {
	if slices.Contains(tasks, nil) {
		panic(phrase.Sprintf("toy: PushTask needs tasks, and got nil"))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = append(l.queue, tasks...)
	l.ring()
}

// RunUntilComplete runs until the queue is empty.
func (l *EventLoop) RunUntilComplete() { l.runUntil(func() bool { return l.Len() == 0 }) }

// RunForever runs until Stop is called. While the queue is empty it waits for a push.
func (l *EventLoop) RunForever() { l.runUntil(func() bool { return false }) }

// runUntil is the loop. enough is its stop policy.
func (l *EventLoop) runUntil(enough func() bool) {
	stopButton := l.enter()
	returned := false
	defer func() { l.leave(returned) }()

	for !enough() && !l.stopping.Load() {
		task := l.pop(stopButton)
		if task == nil {
			continue
		}
		l.recorder.executing(task)
		next := task.Execute()
		l.executions.Add(1)
		l.recorder.executed(task, next)
		if next != nil {
			l.PushTask(next)
		}
	}
	returned = true
}

// Stop ends the run once the task that is executing has yielded.
func (l *EventLoop) Stop() {
	l.stopping.Store(true)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ring()
}

// Len returns the number of tasks in the queue.
func (l *EventLoop) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.queue)
}

// Executions counts the calls of Execute that the loop has made.
func (l *EventLoop) Executions() int { return int(l.executions.Load()) }

// Close empties the queue, and ends every task that is paused, such as one that
// has vanished. Their deferred calls run. A run that ends by a panic, or by a
// notebook's Stop button, does the same.
func (l *EventLoop) Close() {
	l.mu.Lock()
	l.queue = nil
	l.mu.Unlock()
	started := l.started
	l.started, l.recorder = nil, nil
	for _, t := range slices.Backward(started) {
		if t.stop != nil && !t.running {
			defer t.stop() // deferred, so that all are reached even if one ends the goroutine
		}
	}
}

// pop takes the first task. If there is none, it waits for a push or a Stop, and returns nil.
func (l *EventLoop) pop(stopButton <-chan struct{}) *Task {
	select {
	case <-stopButton:
		host.Stop.Exit()
	default:
	}
	l.recorder.notePushes()

	l.mu.Lock()
	if len(l.queue) == 0 {
		l.mu.Unlock()
		select {
		case <-l.doorbell:
		case <-stopButton:
		}
		return nil
	}
	defer l.mu.Unlock()
	task := l.queue[0]
	l.queue = l.queue[1:]
	if task.next == nil {
		if len(l.started) == cap(l.started) {
			l.started = slices.DeleteFunc(l.started, (*Task).Done)
			l.started = slices.Grow(l.started, len(l.started))
		}
		l.started = append(l.started, task)
	}
	return task
}

func (l *EventLoop) ring() {
	select {
	case l.doorbell <- struct{}{}:
	default:
	}
}

// leave ends a run, which has returned, or else met a panic or the Stop button.
func (l *EventLoop) leave(returned bool) {
	l.stopping.Store(false)
	l.running.Store(false)
	if !returned {
		defer l.Close()
	}
	l.recorder.end(returned)
}

func (l *EventLoop) enter() (stopButton <-chan struct{}) {
	if l.running.Swap(true) {
		panic(phrase.Sprintf("toy: this loop is running already"))
	}
	l.mu.Lock()
	l.doorbell = make(chan struct{}, 1)
	l.mu.Unlock()
	if l.recorder == nil || l.recorder.trace != l.Trace {
		l.recorder = newRecorder(l)
	}
	l.recorder.begin()
	return host.Stop.Stopped()
}
