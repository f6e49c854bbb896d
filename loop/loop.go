// Reading, 1 of 6: the loop.
//
// The toy's loop was a queue and a for. So is this one. It goes further in one
// way: it keeps timers, so with nothing ready it sleeps where the toy polled.
//
// Two words differ from the notebook's. What it calls a task's turn is here a
// step, and a turn is the loop's: one step for everything that is ready.

package loop

import (
	"github.com/loopbook/loopbook/loop/internal/clock"
	"github.com/loopbook/loopbook/loop/internal/fifo"
)

// An EventLoop runs tasks and callbacks, one at a time. Make one with [New], or
// let [Run] make one. Loops share nothing, so each goroutine may run its own.
//
// Any goroutine may call a loop's methods, except Tasks and Closing. A call from
// outside a running loop takes effect at the start of its next turn.
type EventLoop struct {
	ready  fifo.Queue[entry]    // what can run now, first in, first out
	batch  int                  // how many of those are still to run in this turn
	timers clock.Timers[*Timer] // what can run later, earliest first
	clock  *clock.Clock

	hooks     hooks // for pictures, warnings and package durable: skip every line that calls one
	machinery       // for other goroutines, and for closing: no part of the idea
}

// A job is something that the loop can run. A task's job is its next step, a
// timer's is to complete a Sleep or call a callback, and a Gather's is to count.
type job interface {
	// run is given the future whose completion queued the job, if one did.
	run(from *future)
}

// An entry is a place in the ready queue.
type entry struct {
	job  job
	from *future
}

// queue puts j at the back of the ready queue. It is the toy's PushTask.
func (l *EventLoop) queue(j job, from *future) {
	l.ready.Push(entry{j, from})
	l.hooks.queued(j, from)
}

// runUntil takes turns, at least one, until it has had enough.
func (l *EventLoop) runUntil(enough func() bool) error {
	for {
		if l.ready.Len() == 0 && !l.stopping {
			if !l.hasWork() && !l.forever {
				return l.deadlock()
			}
			l.idleUntil(l.timers.Earliest()) // this uses no processor
		}
		if err := l.interruption(); err != nil {
			return err
		}
		l.turn()
		if enough() {
			return nil
		}
	}
}

// hasWork reports whether anything can still happen: a job is ready, a timer is
// set, or another goroutine is to call in.
func (l *EventLoop) hasWork() bool {
	return l.ready.Len() > 0 || l.timers.Earliest() != clock.Never || l.inbox.Expecting()
}

// turn is the heart of the loop. Calls from other goroutines, and then timers
// that are due, go behind what is ready already. Then that batch runs. Whatever
// it makes ready waits for the next turn, so no task can starve the timers by
// being always ready.
func (l *EventLoop) turn() {
	l.hooks.turnBegins()
	l.takeCalls()
	for now := l.clock.Now(); l.timers.Earliest() <= now; {
		l.timers.Pop().fire()
	}

	for l.batch = l.ready.Len(); l.batch > 0; {
		e := l.next()
		e.job.run(e.from)
		l.hooks.jobEnded()
	}
}

// next takes the first entry of the batch.
func (l *EventLoop) next() entry {
	l.batch--
	e := l.ready.Pop()
	l.hooks.jobBegins()
	return e
}
