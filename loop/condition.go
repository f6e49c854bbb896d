package loop

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// A Condition lets tasks wait for a change in what a lock guards. The zero value
// has a lock of its own. It is for the tasks of one loop.
type Condition struct {
	shared  *Lock
	own     Lock
	waiting waitList
	tag     observer.Tag
}

// NewCondition returns a condition on lock, which other conditions may share.
// With nil it has a lock of its own.
func NewCondition(lock *Lock) *Condition { return &Condition{shared: lock} }

func (c *Condition) lock() *Lock {
	if c.shared != nil {
		return c.shared
	}
	return &c.own
}

// Acquire is a [Coro] that takes the condition's lock.
func (c *Condition) Acquire(t *Task) error { return c.lock().Acquire(t) }

// Release frees the condition's lock.
func (c *Condition) Release() { c.lock().Release() }

// Locked reports whether a task holds the condition's lock.
func (c *Condition) Locked() bool { return c.lock().Locked() }

// Wait is a [Coro] that frees the lock, waits to be notified, and takes the lock
// again, even if it is cancelled. Being notified proves nothing: look again, or
// use [Condition.WaitFor].
func (c *Condition) Wait(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	c.mustBeLocked("Wait")
	c.Release()
	_, err := c.waiting.wait(t, trace.ForCondition, c)
	for {
		cancelled := c.Acquire(t)
		if cancelled == nil {
			break
		}
		err = cancelled
	}
	if err != nil {
		c.waiting.wake(1) // a notification may have been meant for this task
	}
	return err
}

// WaitFor waits until ready, which it calls with the lock held, reports true.
func (c *Condition) WaitFor(ready func() bool) Coro {
	return func(t *Task) error {
		if !t.isCaller() {
			return t.misused()
		}
		need(ready != nil, "Condition.WaitFor needs a function")
		for !ready() {
			if err := c.Wait(t); err != nil {
				return err
			}
		}
		return nil
	}
}

// Notify queues the n tasks that have waited longest. The lock must be held.
func (c *Condition) Notify(n int) {
	c.mustBeLocked("Notify")
	changed(c, trace.Notified, nil)
	c.waiting.wake(n)
}

// NotifyAll queues every task that waits. The lock must be held.
func (c *Condition) NotifyAll() { c.Notify(c.waiting.waiters.Len()) }

func (c *Condition) mustBeLocked(verb string) {
	if !c.Locked() {
		panic(phrase.Sprintf("loop: %s on a Condition whose lock is not held: await its Acquire first", verb))
	}
}

// String says who holds the lock, and how many wait to be notified.
func (c Condition) String() string {
	return "Condition: lock " + c.lock().summary() + c.waiting.summary("to be notified")
}

func (c *Condition) state(l *EventLoop) trace.Object {
	return trace.Object{Kind: trace.Condition, ID: l.hooks.observer.Number(&c.tag)}
}
