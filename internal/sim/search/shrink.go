package search

import (
	"slices"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/trace"
)

// shrinkShare is the part of the budget's cost that each finding may take beyond it.
const shrinkShare = 0.08

// shrink drops what moves it can, and then tries all shorter schedules while that is affordable.
func (s *searcher) shrink(found *sim.Finding) *sim.Finding {
	if s.isLarge() && !found.Endless {
		return found
	}
	end := s.spent + int(shrinkShare*float64(s.Cost))
	affords := func() bool { return s.spent < end && !s.halted && s.Only == nil && len(s.Uncontrolled) == 0 }
	best := found
	if !s.Unsteady || found.Kind == sim.Race {
		best = s.dropMoves(best, affords)
		best = s.tryShorter(best, affords)
	}
	for _, f := range []*sim.Finding{best, found} {
		if s.GaveUp {
			break
		}
		config, replayer := sim.Replay(f.Schedule)
		w := &witness{Replayer: replayer}
		config.Strategy, config.Names = w, true
		if told := s.execute(config).Find(f.Kind); told != nil && (!s.Unsteady || f.Kind == sim.Race || !slices.Contains(s.first.Findings, found)) {
			told.Departures = w.departures[:min(len(w.departures), len(told.Schedule.Moves))]
			return told
		}
	}
	return found
}

// dropMoves is delta debugging.
func (s *searcher) dropMoves(best *sim.Finding, affords func() bool) *sim.Finding {
	for size := len(best.Schedule.Moves); size > 0 && affords(); {
		dropped := false
		for end := len(best.Schedule.Moves); end > 0 && affords(); end -= size {
			shorter := best.Schedule
			shorter.Moves = slices.Concat(shorter.Moves[:max(end-size, 0)], shorter.Moves[end:])
			if f := s.replay(shorter, s.firstLook).Find(best.Kind); f != nil && isSimpler(f, best) {
				best, dropped, end = f, true, min(end, len(f.Schedule.Moves)+size)
			}
		}
		if size > 1 || !dropped {
			size = min(size/2, len(best.Schedule.Moves))
		}
	}
	return best
}

// tryShorter tries the schedules of no moves, then those of one, and so on.
func (s *searcher) tryShorter(best *sim.Finding, affords func() bool) *sim.Finding {
	const mostQueued = 50_000
	queue := [][]sim.Move{nil}
	for ; len(queue) > 0 && len(queue[0]) < len(best.Schedule.Moves) && affords(); queue = queue[1:] {
		moves := queue[0]
		config, replayer := sim.Replay(sim.Schedule{Moves: moves, Seed: best.Schedule.Seed})
		b := &brancher{Replayer: replayer, racy: s.Racy}
		if len(moves)+1 < len(best.Schedule.Moves) {
			b.room = mostQueued - len(queue)
		}
		config.Strategy, config.EarlyTimers, config.Limit, config.FirstLook = b, !s.NoEarlyTimers, s.limit, s.firstLook
		if f := s.execute(config).Find(best.Kind); f != nil {
			return f
		}
		for _, move := range b.moves {
			queue = append(queue, append(slices.Clip(moves), move))
		}
	}
	return best
}

// A brancher replays a schedule, and lists the moves that could follow its last.
type brancher struct {
	*sim.Replayer
	racy  Sites
	moves []sim.Move
	room  int
}

func (b *brancher) lists() bool { return b.Fitted() && len(b.moves) < b.room }

func (b *brancher) Next(r *sim.Run) *sim.G {
	if b.lists() {
		usual := r.Usual()
		for _, g := range r.Enabled() {
			if g != usual {
				b.moves = append(b.moves, sim.Move{G: r.Last().ID, Tick: r.Last().Tick, To: g.ID})
			}
		}
	}
	return b.Replayer.Next(r)
}

func (b *brancher) Choose(g *sim.G, what sim.Choice, n int) int {
	for value := 1; value < n && b.lists(); value++ {
		b.moves = append(b.moves, sim.Move{G: g.ID, Tick: g.Tick, To: value, IsValue: true})
	}
	return b.Replayer.Choose(g, what, n)
}

func (b *brancher) Preempts(_ *sim.G, at *host.Position) bool { return b.racy[at] }

// A witness replays a schedule, and notes where each of its moves is made.
type witness struct {
	*sim.Replayer
	access     *host.Position
	departures []sim.Departure
}

func ref(g *sim.G) trace.TaskRef { return trace.TaskRef{ID: g.ID, Name: g.Name} }

func (w *witness) Next(r *sim.Run) *sim.G {
	next, usual := w.Replayer.Next(r), r.Usual()
	if next != usual {
		d := sim.Departure{Usual: sim.Who{TaskRef: ref(usual)}, Next: ref(next), Op: usual.Op, Interrupts: usual == r.Last() && usual.ID != sim.ClockID}
		if d.Interrupts && usual.Op == sim.Access && w.access != nil {
			d.Usual.Pos = *w.access
		} else if d.Interrupts {
			d.Usual.Pos = host.Caller()
		}
		w.departures = append(w.departures, d)
	}
	return next
}

func (w *witness) Choose(g *sim.G, what sim.Choice, n int) int {
	chosen := w.Replayer.Choose(g, what, n)
	if chosen != 0 {
		d := sim.Departure{Usual: sim.Who{TaskRef: ref(g), Pos: host.Caller()}, Choice: what.Kind, Value: chosen}
		if what.Kind == sim.WhichCase {
			d.Value = what.Among[chosen] + 1
		}
		w.departures = append(w.departures, d)
	}
	return chosen
}

func (w *witness) Preempts(g *sim.G, at *host.Position) bool {
	if g != nil {
		w.access = at
	}
	return w.Replayer.Preempts(g, at)
}
