package game

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/stdout"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/explore"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// An I/O call takes for ever until the player ends it. The next run then gives it
// the latency that ends it just after that choice, so every game is an explore.Schedule.
const (
	forever = 100 * 365 * 24 * time.Hour
	moment  = 10 * time.Millisecond
)

// OfLoop returns the game in which a player says, whenever the loop waits, which
// explore.IO call ends next, or that its next timer comes first.
func OfLoop(main loop.Coro) Game {
	name := cmp.Or(host.FuncName(main), "program")
	return Game{
		start: func() (*position, error) { return loopRun{main: main, schedule: padded(nil, 64)}.position() },
		route: func() func() { return func() {} },
		call:  func(moves string) string { return fmt.Sprintf("tutorial.Play(%s, %s)", name, moves) },
	}
}

func padded(s explore.Schedule, calls int) explore.Schedule {
	return slices.Concat(s, slices.Repeat(explore.Schedule{forever}, calls))
}

// A loopRun is a run up to one of the loop's waits.
type loopRun struct {
	main     loop.Coro
	schedule explore.Schedule
	waits    int // how many the player has ended
}

func (r loopRun) position() (*position, error) {
	p, err := r.record()
	if err != nil {
		return nil, err
	}
	s := state.New()
	var calls []*state.Timer
	for i := range p.events {
		e := &p.events[i]
		if s.Apply(e); e.Kind == trace.TimerSet && s.Timer(e.Timer).Call != "" {
			calls = append(calls, s.Timer(e.Timer))
		}
	}
	if len(calls) > len(r.schedule) {
		r.schedule = padded(r.schedule, len(calls))
		return r.position()
	}
	if last := p.events[len(p.events)-1]; last.Kind == trace.Idle {
		p.moves = r.moves(s, calls, last)
	}
	return p, nil
}

// record returns a position with no moves yet.
func (r loopRun) record() (*position, error) {
	recording := new(trace.Trace)
	heard := io.Discard // a notebook tells the recording itself
	if !host.Present() {
		heard = trace.Late(recording)
	}
	tap, err := stdout.Open(heard, true)
	if err != nil {
		return nil, err
	}
	defer tap.Close()

	isChoice := func(e trace.Event) bool { return e.Kind == trace.Idle && e.Count == 0 && e.Timer != 0 }
	if err := host.Steps.Spend(runBudget, func(ctx context.Context) {
		waits := 0
		var l *loop.EventLoop
		_ = loop.Run(r.main, func(made *loop.EventLoop) { l = made }, // the events say how it ended
			explore.Replay(r.schedule), loop.WithContext(ctx), loop.SlowAfter(0), loop.OnWarning(func(string, error) {}),
			loop.Observe(func(e trace.Event) {
				if tap.Flush(); isChoice(e) {
					if waits++; waits > r.waits {
						l.Stop()
					}
				}
			}), loop.Record(recording))
	}); err != nil {
		return nil, overran(err)
	}

	events, waits := recording.Events(), 0
	for i, e := range events[:min(len(events), trace.DefaultLimit)] {
		if isChoice(e) {
			if waits++; waits > r.waits {
				return &position{events: slices.Clone(events[:i+1])}, nil
			}
		}
	}
	if recording.Dropped() > 0 {
		return nil, errTooLong
	}
	end := slices.IndexFunc(events, func(e trace.Event) bool { return e.Kind == trace.RunEnded })
	return &position{events: events, err: events[end].Err}, nil
}

func (r loopRun) moves(s *state.State, calls []*state.Timer, idle trace.Event) (moves []move) {
	r.waits++
	timer := s.Timer(idle.Timer)
	pause := moment
	if timer.Call == "" {
		pause = min(pause, (timer.Due-idle.Time)/2)
	}
	for i, call := range calls {
		if s.Pending[call.Timer] == nil || pause == 0 {
			continue
		}
		next := r
		next.schedule = slices.Clone(r.schedule)
		next.schedule[i] = idle.Time + pause - call.Time
		moves = append(moves, move{call.Task, func(task string) string { return sayCallEnds(task, call.Call) }, next.position})
	}
	if timer.Call == "" {
		moves = append(moves, move{0, func(string) string { return sayTimerFirst(timer.Length) }, r.position})
	}
	return moves
}
