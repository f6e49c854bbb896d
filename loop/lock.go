package loop

import "container/list"

// A Lock lets one task at a time through a stretch of code that awaits. Code
// that does not await needs none. Tasks get the lock in the order in which they
// asked. The zero value is unlocked.
//
// It is for the tasks of one loop. Goroutines use sync.Mutex.
type Lock struct {
	holder  *Task
	waiters line
}

// Acquire is a [Coro] that takes the lock. If it is free, Acquire does not yield.
func (k *Lock) Acquire(t *Task) error {
	// A free lock may be promised to a waiter that has yet to run.
	if k.Locked() || k.waiters.anyoneWaits() {
		if _, err := k.waiters.wait(t, k.describe); err != nil {
			if !k.Locked() {
				k.wakeFirst() // the lock may have been meant for this task
			}
			return err
		}
	}
	k.holder = t
	return nil
}

// Release frees the lock, and queues the task that has waited longest.
func (k *Lock) Release() {
	if !k.Locked() {
		panic("loop: Release of a Lock that is not held: await lock.Acquire first")
	}
	k.holder = nil
	k.wakeFirst()
}

// Locked reports whether a task holds the lock.
func (k *Lock) Locked() bool { return k.holder != nil }

func (k *Lock) wakeFirst() {
	if first := k.waiters.Front(); first != nil {
		first.Value.(*Promise).Resolve(nil)
	}
}

func (k *Lock) describe() string {
	switch {
	case k.holder == nil:
		return "a Lock"
	case k.holder.Done():
		return "a Lock that " + k.holder.Name() + " never released"
	}
	return "a Lock held by " + k.holder.Name()
}

// A line is the promises that tasks wait for, oldest first. Each task removes
// its own when it runs again.
type line struct{ list.List }

// wait joins the line. It reports whether the task's promise was resolved,
// which it may have been even if the task was then cancelled.
func (q *line) wait(t *Task, describe func() string) (resolved bool, err error) {
	p := &Promise{Describe: describe}
	defer q.Remove(q.PushBack(p))
	err = t.Await(p.Wait)
	return p.Done() && !p.Cancelled(), err
}

func (q *line) anyoneWaits() bool {
	for e := q.Back(); e != nil; e = e.Prev() {
		if !e.Value.(*Promise).Cancelled() {
			return true
		}
	}
	return false
}
