package story

import (
	"errors"
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// why says why a beat happens. The state is that before it.
func (w wording) why(b *beat) string {
	if w.goroutines {
		return w.whyGoroutine(b)
	}
	switch b.Kind {
	case Stuck:
		return say("Deadlock: every task waits, and nothing is left to wake one.")
	case Idle:
		return w.whyIdle(b)
	case Aside:
		return w.whyAside(b)
	default:
		what, reason := w.whyTurn(b)
		return say("%s: %s.", what, reason)
	}
}

func (w wording) whyIdle(b *beat) string {
	switch length := Time(b.End - b.Start); {
	case b.cause.Kind == trace.ByTimer:
		return say("Nothing is ready, so the loop waits %s for the next timer.", length)
	case isGoroutine(b.cause) && w.asyncio:
		return say("Nothing is ready, so the loop waits %s for a thread to call in.", length)
	case isGoroutine(b.cause):
		return say("Nothing is ready, so the loop waits %s for a goroutine to call in.", length)
	default:
		return say("Nothing is ready, so the loop waits %s.", length)
	}
}

func (w wording) whyAside(b *beat) string {
	switch {
	case b.cause.Kind == trace.ByThread && w.asyncio:
		return say("%s's call runs in a thread, beside the loop.", w.name(b.cause.Task))
	case b.cause.Kind == trace.ByThread:
		return say("The goroutine of %s's Blocking call runs beside the loop.", w.name(b.cause.Task))
	case b.actor == outside:
		return w.either(say("A goroutine runs beside the loop."), say("A thread runs beside the loop."))
	case b.actor == callbacks:
		return say("A callback runs.")
	case b.actor == unknown:
		return say("Some code runs, and the trace does not say whose.")
	case b.Outcome == Cancelled:
		return say("%s is ended by force, where it waits.", w.name(b.actor))
	}
	return say("%s acts outside a turn of its own.", w.name(b.actor))
}

func (w wording) whyTurn(b *beat) (what, reason string) {
	e := &w.events[b.from]
	if e.Kind == trace.CallbackStarted {
		return say("The loop calls %s", callbackName(e)), w.whoQueued(e.Cause)
	}
	t, name := w.state.Task(e.Task), w.name(e.Task)
	cancelled := errors.Is(e.Err, loop.ErrCancelled)
	switch {
	case e.Kind == trace.TaskStarted && e.Err != nil:
		return say("%s never starts", name), w.whoCancelled(t, e.Cause)
	case e.Kind == trace.TaskStarted:
		return say("%s starts", name), w.whoSpawned()
	case cancelled:
		what = say("%s resumes with %s", name, w.term("ErrCancelled"))
	case e.Err != nil:
		what = say("%s resumes with an error", name)
	default:
		what = say("%s resumes", name)
	}
	if cancelled && slices.Contains(t.Cancels, e.Cause) {
		return what, w.whoCancelled(t, e.Cause)
	}
	return what, w.whoWoke(t, e, b)
}

// agent names who acted, or returns "" for a cause that is nobody's act.
func (w wording) agent(c trace.Cause) string {
	switch {
	case c.Kind == trace.ByTask:
		return w.name(c.Task)
	case c.Kind == trace.ByCallback:
		return say("a callback")
	case isGoroutine(c):
		return w.either(say("a goroutine"), say("a thread"))
	}
	return ""
}

func firstInQueue() string { return say("it is first in the ready queue") }

func (w wording) whoQueued(c trace.Cause) string {
	switch {
	case c.Kind == trace.ByTimer:
		return say("its timer has run out")
	case c.Kind == trace.ByEnd:
		return say("%s has ended", w.name(c.Task))
	case w.agent(c) != "":
		return say("%s queued it", w.agent(c))
	}
	return firstInQueue()
}

func (w wording) whoSpawned() string {
	if len(w.state.Ready) == 0 {
		return firstInQueue()
	}
	if agent := w.agent(w.state.Ready[0].Cause); agent != "" {
		return say("%s spawned it, and it is now first in the ready queue", agent)
	}
	return say("it was handed to the loop, and is first in the ready queue")
}

func (w wording) whoCancelled(t *state.Task, c trace.Cause) string {
	// The end of the run reaches a task by way of its waiter too, and explains more.
	if i := slices.IndexFunc(t.Cancels, endsRun); i >= 0 && c.Kind == trace.ByWaiter {
		c = t.Cancels[i]
	}
	who, own, group := w.name(c.Task), c.Task == t.ID, w.term("Group")
	switch timer := w.state.Timer(c.Timer); {
	case c.Kind == trace.ByTimeout && own && timer != nil:
		return say("its %s(%s) has run out", w.term("WaitFor"), Time(timer.Length))
	case c.Kind == trace.ByTimeout && timer == nil:
		return say("%s's %s gave it no time", who, w.term("WaitFor"))
	case c.Kind == trace.ByTimeout:
		return say("%s's %s(%s) has run out", who, w.term("WaitFor"), Time(timer.Length))
	case c.Kind == trace.ByWaiter:
		return say("%s, which waited for it, was cancelled and passed that on", who)
	case c.Kind == trace.ByGroup && c.Failed != 0 && own:
		return say("%s has failed, so its own %s cancels it", w.name(c.Failed), group)
	case c.Kind == trace.ByGroup && c.Failed == c.Task:
		return say("the body of %[1]s's %[2]s has failed, so the %[2]s cancels it", who, group)
	case c.Kind == trace.ByGroup && c.Failed != 0:
		return say("%s has failed, so %s's %s cancels it", w.name(c.Failed), who, group)
	case c.Kind == trace.ByGroup && !own:
		return say("%s's %s was cancelled, and passed that on", who, group)
	case c.Kind == trace.ByMainEnd:
		return say("the main task is over, so the loop cancels what is left")
	case c.Kind == trace.ByDeadlock:
		return say("the loop ends the deadlock by cancelling every task")
	case c.Kind == trace.ByStop:
		return say("the loop was stopped, and cancels what is left")
	case c.Kind == trace.ByClose:
		return say("the loop is closing, and cancels what is left")
	case c.Kind == trace.ByTask && own:
		return say("it cancelled itself")
	case w.agent(c) != "":
		return say("%s cancelled it", w.agent(c))
	}
	return say("it was asked to stop")
}

func (w wording) whoWoke(t *state.Task, e *trace.Event, b *beat) string {
	c, wait := e.Cause, w.wait(t.Wait, t.Awaited, t.Call)
	switch {
	case t.Wait.Kind == "":
		return firstInQueue()
	case t.Wait.Kind == trace.ForTurn:
		return say("it had only yielded, and is first in the ready queue again")
	case t.Wait.Kind == trace.ForSleep && c.Kind == trace.ByTimer:
		if due := w.dues[c.Timer]; due < b.Start && (w.exact || !near(b.Start, due)) {
			return say("%s was due at %s, but the loop was held up until now", wait, Time(due))
		}
		if t.Call != "" {
			return say("its wait for %s is over", wait)
		}
		return say("its %s has run out", wait)
	case t.Wait.Kind == trace.ForThread && c.Kind == trace.ByThread && c.Task == t.ID:
		return w.either(say("the goroutine of its Blocking call has returned"), say("its call in a thread has returned"))
	case c.Kind == trace.ByEnd:
		return w.whoEnded(t, wait, w.state.Task(c.Task))
	case w.asyncio && c.Kind == trace.ByTimeout && c.Task == t.ID && w.state.Timer(c.Timer) != nil:
		return say("it waited for %s, until its timeout(%s) ran out", wait, Time(w.state.Timer(c.Timer).Length))
	case w.asyncio && c.Kind == trace.ByTask && c.Task == t.ID: // by a callback that asyncio queued in its step
	case w.agent(c) != "":
		return whatFreed(t, wait, w.agent(c))
	}
	return say("it waited for %s", wait)
}

func (w wording) whoEnded(t *state.Task, wait string, ended *state.Task) string {
	if !ended.Ended() {
		return say("it waited for %s, and a task of an earlier run had ended already", wait)
	}
	name, outcome := w.name(ended.ID), outcomeOf(ended.End)
	only := t.Wait.Kind == trace.ForTask && slices.Contains(t.Awaited, ended.ID)
	switch {
	case ended.EndedAt < t.PausedAt:
		return say("it waited for %s, and %s had ended already", wait, name)
	case only && outcome == Finished:
		return say("it waited for %s, which has finished", name)
	case only && outcome == Failed:
		return say("it waited for %s, which has failed", name)
	case only:
		return say("it waited for %s, which has ended as cancelled", name)
	case outcome == Finished:
		return say("it waited for %s, and %s has finished", wait, name)
	case outcome == Failed:
		return say("it waited for %s, and %s has failed", wait, name)
	}
	return say("it waited for %s, and %s has ended as cancelled", wait, name)
}

func whatFreed(t *state.Task, wait, agent string) string {
	switch kind, change := t.Wait.Kind, t.FreedBy; {
	case kind == trace.ForLock && change == trace.Released:
		return say("it waited for %s, and %s released it", wait, agent)
	case kind == trace.ForPermit && change == trace.Released:
		return say("it waited for %s, and %s released one", wait, agent)
	case kind == trace.ForValue && change == trace.Put:
		return say("it waited for %s, and %s put one in", wait, agent)
	case kind == trace.ForRoom && change == trace.Got:
		return say("it waited for %s, and %s took a value out", wait, agent)
	case kind == trace.ForEvent && change == trace.Set:
		return say("it waited for %s, and %s set it", wait, agent)
	case kind == trace.ForJoin && change == trace.Done:
		return say("it waited for %s, and %s made the last call", wait, agent)
	}
	return say("it waited for %s, and %s woke it", wait, agent)
}
