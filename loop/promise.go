package loop

import (
	"errors"
	"sync"
)

// A Promise is an outcome that somebody will supply: tasks wait for it until it
// is resolved, failed or cancelled. [Future] is the same with a typed value.
// [Lock], [Event], [Semaphore] and [Queue] are made of nothing else.
//
// The zero value is ready to use. Any goroutine may complete it; if that is all
// that the loop waits for, call [EventLoop.Hold] first.
type Promise struct {
	// Describe, if set, finishes the sentence "the task waits for ..." in
	// deadlock reports and traces.
	Describe func() string

	mu      sync.Mutex
	claimed bool // an outcome is on its way, perhaps by mail
	value   any
	future
}

// Wait is a [Coro] that waits for the promise and returns its error. If it is
// complete already, Wait does not yield. Cancelling a task that waits for a
// promise cancels the promise, for all who wait for it.
func (p *Promise) Wait(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	p.bind(t.loop)
	if p.Done() {
		return t.outcomeOf(&p.future)
	}
	return t.pause(p)
}

// bind ties the promise to the loop of those who wait for it.
func (p *Promise) bind(l *EventLoop) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.loop == l || p.Done() {
		return
	}
	// A loop that a notebook's Stop button ended has left nobody waiting.
	if p.loop != nil && (p.loop.runner.Load() != 0 || p.listener != nil || len(p.others) > 0) {
		panic("loop: this future belongs to another loop: a task can only wait for what is on its own")
	}
	p.loop = l
}

// Resolve completes the promise with a value, and queues those who wait for it.
// It reports false, and changes nothing, if the promise was complete.
func (p *Promise) Resolve(value any) bool { return p.settle(value, nil) }

// Fail is like Resolve, with an error for the outcome.
func (p *Promise) Fail(err error) bool {
	if err == nil {
		err = errors.New("loop: Fail was called with a nil error")
	}
	return p.settle(nil, err)
}

// Cancel is like Resolve, with [ErrCancelled] for the outcome.
func (p *Promise) Cancel() bool { return p.settle(nil, ErrCancelled) }

func (p *Promise) settle(value any, err error) bool {
	p.mu.Lock()
	if p.claimed || p.Done() {
		p.mu.Unlock()
		return false
	}
	p.claimed, p.value = true, value
	l := p.loop
	if l == nil { // nobody waits yet
		defer p.mu.Unlock()
		return p.finish(err)
	}
	p.mu.Unlock()
	l.do(func() { p.finish(err) })
	return true
}

// Done reports whether the promise is complete.
func (p *Promise) Done() bool { return p.done.Load() }

// Cancelled reports whether the promise was completed by a cancellation.
func (p *Promise) Cancelled() bool { return p.cancelled() }

// Err returns the promise's error. It is nil until the promise is complete.
func (p *Promise) Err() error {
	if !p.Done() {
		return nil
	}
	return p.err
}

// Value returns what the promise was resolved with, or nil if it was not.
func (p *Promise) Value() any {
	if !p.Done() || p.err != nil {
		return nil
	}
	return p.value
}

const aFuture = "a Future"

func (p *Promise) explain() reason {
	if p.Describe == nil {
		return reason{text: aFuture}
	}
	return reason{text: p.Describe()}
}
