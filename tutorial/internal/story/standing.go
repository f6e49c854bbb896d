package story

import (
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// A Standing is a run at a moment when somebody has to choose what happens next, or at its end.
type Standing struct {
	Said   []string // what has happened since the last choice, a turn each
	Actors []Actor  // oldest first
	Panels *Panels
	Ending string // empty unless the run is over
	Bad    bool

	Goroutines bool
}

// An Actor is a task or a goroutine, and where it stands.
type Actor struct {
	ID     int
	Name   string
	Status string
	State  State // Ready, Waiting, or Absent once it has ended
	At     host.Position
}

// maxSaid is how many turns are told after one choice.
const maxSaid = 8

// Stand tells how a run stands after its events so far. Those from since on follow the last choice.
func Stand(events []trace.Event, since int) *Standing {
	r := &run{dues: map[int]time.Duration{}, untimed: true, boundary: since}
	n := r.narrate(events)
	r.duration = n.clock.now
	a := &assembler{wording: wording{r, state.New()}}
	a.hearUntil(since)
	s, linesBefore := &Standing{Goroutines: r.goroutines}, len(a.state.Output)
	speaker := 0
	for _, b := range r.beats {
		if b.from < since || b.Kind == Idle && !r.goroutines {
			continue
		}
		a.hearUntil(b.from)
		why := a.why(b)
		a.hearUntil(b.to)
		did := a.did(b)
		switch {
		case !r.goroutines || b.Kind != Turn:
			s.Said, speaker = append(s.Said, strings.Join(append([]string{why}, did...), " ")), 0
		case len(did) == 0:
		case b.actor == speaker && b.Turns > 0 && len(s.Said[len(s.Said)-1]) < 2*textWidth:
			s.Said[len(s.Said)-1] += " " + strings.Join(did, " ")
		default: // the reader knows who picked it
			s.Said, speaker = append(s.Said, strings.Join(append([]string{sayRuns(r.name(b.actor))}, did...), " ")), b.actor
		}
	}
	if n := len(s.Said); n > maxSaid {
		s.Said = slices.Replace(s.Said, maxSaid/2, n-maxSaid/2, sayStepsLeftOut())
	}
	a.hearUntil(len(events))
	s.Panels = a.panels(linesBefore)
	for _, t := range a.state.Tasks {
		s.Actors = append(s.Actors, a.actor(t, n.pausedAt[t.ID]))
	}
	if r.ending.over {
		s.Ending, s.Bad = r.sayEnding(), r.ending.isBad()
	}
	return s
}

func (w wording) actor(t *state.Task, at host.Position) Actor {
	a := Actor{ID: t.ID, Name: w.name(t.ID), Status: w.sayStatus(t), State: Ready, At: at}
	a.At.Source = tidy(strings.TrimSpace(at.Source), textWidth)
	if t.Ended() {
		a.State, a.At = Absent, host.Position{}
	} else if t.Waiting() {
		a.State = Waiting
	}
	return a
}
