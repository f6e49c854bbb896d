package loop

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// A Lock lets one task at a time through a stretch of code that awaits. Code
// that does not await needs none. Tasks get the lock in the order in which they
// asked. The zero value is unlocked.
//
// It is for the tasks of one loop. Goroutines use sync.Mutex.
type Lock struct {
	holder  *Task
	waiting waitList
	tag     observer.Tag
}

// Acquire is a [Coro] that takes the lock. If it is free, Acquire does not yield.
func (k *Lock) Acquire(t *Task) error {
	if !t.isCaller() {
		return t.misused()
	}
	// A free lock may be promised to a waiter that has yet to run.
	if k.Locked() || k.waiting.anyoneWaits() {
		if _, err := k.waiting.wait(t, trace.ForLock, k); err != nil {
			if !k.Locked() {
				k.wakeFirst() // the lock may have been meant for this task
			}
			return err
		}
	}
	k.holder = t
	changed(k, trace.Acquired, t)
	return nil
}

// Release frees the lock, and queues the task that has waited longest.
func (k *Lock) Release() {
	if !k.Locked() {
		panic(phrase.Sprintf("loop: Release of a Lock that is not held: await lock.Acquire first"))
	}
	k.holder = nil
	changed(k, trace.Released, nil)
	k.wakeFirst()
}

// Locked reports whether a task holds the lock.
func (k *Lock) Locked() bool { return k.holder != nil }

func (k *Lock) wakeFirst() {
	for first := range k.waiting.all() {
		first.Resolve(nil)
		break
	}
}

// String says who holds the lock, and how many wait for it.
func (k Lock) String() string { return "Lock: " + k.summary() }

func (k *Lock) summary() string {
	text := "free"
	if k.Locked() {
		if text = "held by " + k.holder.Name(); k.holder.Done() {
			text += ", which has finished"
		}
	}
	return text + k.waiting.summary("waiting")
}

func (k *Lock) state(l *EventLoop) trace.Object {
	state := trace.Object{Kind: trace.Lock, ID: l.hooks.observer.Number(&k.tag)}
	if k.Locked() {
		state.Holders = []trace.TaskRef{l.refer(k.holder)}
	}
	return state
}
