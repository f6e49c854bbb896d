package loop

import (
	"container/list"
	"fmt"
	"iter"

	"github.com/loopbook/loopbook/internal/trace"
)

// A waitList is the tasks that wait on a Lock or the like, oldest first.
type waitList struct{ waiters list.List }

// A waiter is a task's place in a waitList. Resolving it wakes the task.
type waiter struct {
	Promise
	task *Task
}

// wait joins the list, and leaves it when the task runs again. It reports
// whether the task was woken, which it may have been even if it was then cancelled.
func (q *waitList) wait(t *Task, kind trace.WaitKind, obj object) (woken bool, err error) {
	w := &waiter{Promise: Promise{kind: kind, object: obj}, task: t}
	defer q.waiters.Remove(q.waiters.PushBack(w))
	err = w.Wait(t)
	return !w.Cancelled(), err
}

// all ranges over the waiters, whether or not they have been woken or cancelled.
func (q *waitList) all() iter.Seq[*waiter] {
	return func(yield func(*waiter) bool) {
		for e := q.waiters.Front(); e != nil && yield(e.Value.(*waiter)); {
			e = e.Next()
		}
	}
}

// wake wakes the first n who are still asleep.
func (q *waitList) wake(n int) {
	for w := range q.all() {
		if n <= 0 {
			return
		}
		if w.Resolve(nil) {
			n--
		}
	}
}

func (q *waitList) wakeAll() { q.wake(q.waiters.Len()) }

// dismissFirst wakes the first who is still asleep, and takes it off the list at once.
func (q *waitList) dismissFirst() {
	for q.waiters.Len() > 0 && !q.waiters.Remove(q.waiters.Front()).(*waiter).Resolve(nil) {
	}
}

// anyoneWaits counts a task that has been woken, and has yet to run.
func (q *waitList) anyoneWaits() bool {
	for e := q.waiters.Back(); e != nil; e = e.Prev() {
		if !e.Value.(*waiter).Cancelled() {
			return true
		}
	}
	return false
}

// summary returns ", 2 waiting" or the like, or nothing if nobody waits.
func (q *waitList) summary(what string) string {
	if q.waiters.Len() == 0 {
		return ""
	}
	return fmt.Sprintf(", %d %s", q.waiters.Len(), what)
}
