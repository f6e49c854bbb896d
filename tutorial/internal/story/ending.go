package story

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

func (n *narrator) deadlock() {
	n.add(Stuck, 0).Why = "Deadlock: every task waits, and nothing is left to wake one."
	waiting := n.world.waiting()
	n.stuck = strings.Join(list(len(waiting), func(i int) string {
		return n.name(waiting[i]) + " waits for " + tidy(n.world.task(waiting[i]).wait, textWidth)
	}), "; ")
}

func (n *narrator) end(e loop.TraceEvent) {
	interrupted := errors.Is(e.Err, loop.ErrInterrupted)
	if interrupted || errors.Is(e.Err, loop.ErrStopped) {
		stopped := n.current
		n.catchUp(e.Time)
		if stopped != nil {
			stopped.problem("stopped here")
			stopped.act(says, "is stopped")
		}
	}
	n.inRun, n.unwinding, n.bad = false, false, e.Err != nil
	at := phrase.Duration(n.clock.now)
	switch {
	case e.Err == nil:
		n.ending = fmt.Sprintf("The run ends at %s.", at)
	case interrupted:
		n.ending = fmt.Sprintf("The run is stopped at %s.", at)
	case n.stuck != "":
		n.ending, n.stuck = fmt.Sprintf("The run ends in a deadlock: %s.", n.stuck), ""
	default:
		n.ending = fmt.Sprintf("The run fails at %s with %s.", at, quote(phrase.Error(e.Err, 2*textWidth)))
	}
}

// catchUp brings the story to now, in the middle of a turn or of a wait.
func (n *narrator) catchUp(now time.Duration) {
	if n.current != nil {
		n.endTurn(now - n.began)
		return
	}
	n.idleUntil("", func() { n.clock.jump(now) })
	// The toy loop counts its polls only when they end.
	if b := n.last(); b.quiet && b.End < n.clock.now {
		polling := n.add(Polling, b.actor)
		polling.Start, polling.quiet = b.End, true
	}
}

// conclude deals with a trace that has no end.
func (n *narrator) conclude(now time.Duration) {
	n.event = len(n.events)
	switch {
	case n.ending != "":
	case len(n.events) == 0:
		n.ending, n.bad = "Nothing has been recorded. Run a program with the option loop.Record(trace) first.", true
	default:
		n.catchUp(now)
		n.ending = "The run has not ended."
	}
}

// skipUnrecorded adds one beat for all that came after the trace was full. Of
// that, it has only the printed lines and the endings.
func (n *narrator) skipUnrecorded(trace *loop.Trace, rest []loop.TraceEvent) {
	n.event, n.current, n.inChore = len(n.events), nil, false
	b := n.add(Skipped, 0)
	b.Turns, b.lines = trace.Dropped(loop.TaskStarted, loop.TaskResumed), trace.Dropped(loop.Printed)
	n.unrecordedTasks = trace.Dropped(loop.TaskSpawned)
	n.leftOut = append(n.leftOut, fmt.Sprintf("The trace was full after %s; the last %s could only be counted.",
		phrase.Count(len(n.events), "event"), phrase.Count(b.Turns, "turn")))
	n.partial, n.inRun = true, false
	for _, e := range rest {
		n.clock.jump(e.Time)
		switch e.Kind {
		case loop.Printed:
			b.lines++
		case loop.RunEnded:
			n.end(e)
		default:
		}
	}
	b.End = n.clock.now
}
