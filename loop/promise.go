package loop

import (
	"fmt"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// A Promise is an outcome that somebody will supply: tasks wait for it until it
// is resolved, failed or cancelled. [Future] is the same with a typed value.
// [Lock], [Queue] and their kin are made of nothing else.
//
// The zero value is ready to use. Any goroutine may complete it; if that is all
// that the loop waits for, call [EventLoop.Hold] first.
type Promise struct {
	// Describe, if set, finishes the sentence "the task waits for ..." in
	// deadlock reports and traces.
	Describe func() string

	mu    sync.Mutex // decides who completes it
	value any
	future

	// For events: what it is a wait for, if it is part of a Lock or the like.
	object object
	kind   trace.WaitKind
	tag    observer.Tag
}

// Wait is a [Coro] that waits for the promise and returns its error. If it is
// complete already, Wait does not yield. Cancelling a task that waits for a
// promise cancels the promise, for all who wait for it, unless it is complete.
func (p *Promise) Wait(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	if !p.bind(t) {
		return t.outcomeOf(&p.future)
	}
	return t.pause(p)
}

// bind ties the promise to the loop of t, and reports false if it is complete.
func (p *Promise) bind(t *Task) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.Done() {
		return false
	}
	// A loop that a notebook's Stop button ended has left nobody waiting.
	if p.loop != t.loop && p.loop != nil && (p.loop.inbox.Owned() || len(p.waiters) > 0) {
		t.refuse(phrase.Sprintf("this future belongs to another loop"), phrase.Sprintf("a task can only wait for what is on its own"))
	}
	p.loop = t.loop
	return true
}

// Resolve completes the promise with a value, and queues those who wait for it.
// It reports false, and changes nothing, if the promise was complete. If it
// reports true, the value is the promise's for good.
func (p *Promise) Resolve(value any) bool { return p.settle(value, nil) }

// Fail is like Resolve, with an error for the outcome.
func (p *Promise) Fail(err error) bool {
	if err == nil {
		err = phrase.Errorf("loop: Fail was called with a nil error")
	}
	return p.settle(nil, err)
}

// Cancel is like Resolve, with [ErrCancelled] for the outcome.
func (p *Promise) Cancel() bool { return p.settle(nil, ErrCancelled) }

func (p *Promise) cancel() bool { return p.Cancel() }

// settle is complete for any goroutine. The outcome is there at once, and only
// the waking may have to call in.
func (p *Promise) settle(value any, err error) bool {
	p.mu.Lock()
	if p.Done() {
		p.mu.Unlock()
		return false
	}
	p.value, p.err = value, err
	p.done.Store(true)
	l := p.loop
	p.mu.Unlock()
	if l != nil {
		l.do(p.queueWaiters)
	}
	return true
}

// Done reports whether the promise is complete.
func (p *Promise) Done() bool { return p.done.Load() }

// Cancelled reports whether the promise was completed by a cancellation.
func (p *Promise) Cancelled() bool { return isCancellation(p.Err()) }

// Err returns the promise's error. It is nil until the promise is complete.
func (p *Promise) Err() error {
	if !p.Done() {
		return nil
	}
	return p.err
}

// Value returns what the promise was resolved with, or nil if it was not.
func (p *Promise) Value() any {
	if !p.Done() {
		return nil
	}
	return p.value
}

// String gives the promise's outcome, or says that it is pending.
func (p *Promise) String() string {
	switch {
	case !p.Done():
		return "Promise: pending"
	case p.err == nil:
		return fmt.Sprint("Promise: resolved with ", p.value)
	case p.err == ErrCancelled:
		return "Promise: cancelled"
	}
	return "Promise: failed: " + p.err.Error()
}
