package story

import (
	"errors"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
)

// An ending is how a run ended, if it did.
type ending struct {
	over     bool
	err      error
	deadlock string // who waited for what, if it came to that
	leak     string // the same, of the goroutines that could never have ended
	endless  string // the same, of a program that would have gone on for ever
	race     *trace.Event
	cutOff   []int // the goroutines that the end of the program caught on their way
}

func (e ending) isBad() bool { return e.err != nil || e.leak != "" || e.race != nil }

func (n *narrator) end(e *trace.Event) {
	if errors.Is(e.Err, loop.ErrInterrupted) || errors.Is(e.Err, loop.ErrStopped) {
		stopped := n.current
		n.catchUp(e.Time)
		if stopped != nil {
			stopped.problem(markStopped())
			stopped.do(isStopped, 0, e)
		}
	}
	if n.goroutines && n.ending.deadlock == "" {
		n.ending.leak = wording{n.run, n.state}.fates(e.Blocked)
		for _, t := range n.state.Tasks {
			if !t.Ended() && !n.partial {
				n.ending.cutOff = append(n.ending.cutOff, t.ID)
			}
		}
	}
	n.clock.follow(e.Time, 0)
	n.ending.over, n.ending.err, n.origin = true, e.Err, nil
}

// catchUp brings the story to now, in the middle of a turn or of a wait.
func (n *narrator) catchUp(now time.Duration) {
	if b := n.current; b != nil {
		n.endTurn(now - n.events[b.from].Time)
		return
	}
	n.passTime(&trace.Event{Time: now})
	// The toy loop counts its polls only when they end.
	if b := n.last(); b.quiet && len(n.state.Ready) > 0 {
		if n.clock.jump(now); b.End < n.clock.now {
			polling := n.add(Polling, b.actor)
			polling.Start, polling.quiet = b.End, true
		}
	}
}

// conclude deals with a trace that has no end.
func (n *narrator) conclude(now time.Duration) {
	if n.event = len(n.events); !n.ending.over && !n.partial {
		n.catchUp(max(now, n.clock.now))
	}
	n.duration = n.clock.now
}

// skipUnrecorded adds one beat for all that came after the trace was full. Of
// that, it has only the printed lines and the endings.
func (n *narrator) skipUnrecorded(recording *trace.Trace, rest []trace.Event) {
	n.event, n.current, n.idle = len(n.events), nil, false
	b := n.add(Skipped, 0)
	b.Turns, b.lines = recording.Dropped(trace.TaskStarted, trace.TaskResumed), recording.Dropped(trace.Printed)
	n.unrecordedTasks = recording.Dropped(trace.TaskSpawned)
	n.leftOut = append(n.leftOut, sayTraceFull(len(n.events), b.Turns))
	for i := range rest {
		e := &rest[i]
		n.clock.jump(e.Time)
		switch e.Kind {
		case trace.Printed:
			b.lines++
		case trace.Deadlocked:
			if n.goroutines {
				n.ending.endless = wording{n.run, n.state}.fates(e.Blocked)
			}
		case trace.RunEnded:
			n.end(e)
		default:
		}
	}
	b.End = n.clock.now
}
