package game

import (
	"cmp"
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/trace"
)

const (
	rehearsals = 24      // random runs, to learn where the program races
	runLimit   = 500_000 // of a run's cost
)

// OfGoroutines returns the game in which a player says who takes the next step that
// another goroutine could notice. call returns the line that opens it after some moves.
func OfGoroutines(main func(*sim.G), call func(moves string) string) Game {
	return Game{call: call, route: host.Goroutines.Route, start: func() (*position, error) {
		p := &program{main: main, racy: map[*host.Position]bool{}, shown: map[host.Position][]string{}}
		p.rehearse()
		return p.position(nil)
	}}
}

// A program is one whose races are known. Between two other operations, only an
// access that can race is worth a move, or a word.
type program struct {
	main  func(*sim.G)
	racy  map[*host.Position]bool
	shown map[host.Position][]string // the variables that race, by the lines that use them
}

// rehearse is seeded, so that moves mean the same each time.
func (p *program) rehearse() {
	random := rand.New(rand.NewPCG(1, 1))
	for i, cost := 0, 0; i < rehearsals && cost < runLimit; i++ {
		result, recording := p.run(&player{program: p, random: random})
		cost += result.Cost
		for at := range result.Racy {
			p.racy[at] = at != nil
		}
		events := recording.Events()
		racers := map[string]bool{}
		for _, e := range events {
			if e.Object.Kind == trace.Variable && e.Change == trace.Put && p.races(e.Pos) {
				racers[e.Object.Name] = true
			}
		}
		for _, e := range events {
			if e.Object.Kind == trace.Variable && racers[e.Object.Name] && !slices.Contains(p.shown[e.Pos], e.Object.Name) {
				p.shown[e.Pos] = append(p.shown[e.Pos], e.Object.Name)
			}
		}
	}
}

func (p *program) races(line host.Position) bool {
	for at, racy := range p.racy {
		if racy && *at == line {
			return true
		}
	}
	return false
}

func (p *program) run(by *player) (*sim.Result, *trace.Trace) {
	recording := new(trace.Trace)
	return sim.Execute(p.main, sim.Config{
		Strategy: by, EarlyTimers: true, Limit: runLimit, Patience: runBudget.Wait, KeepSteps: true, Trace: recording,
	}), recording
}

// position runs the program up to the choice that follows those made.
func (p *program) position(made []int) (*position, error) {
	by := &player{program: p, left: made, values: map[int][]int{}}
	result, recording := p.run(by)
	switch {
	case !result.Ended && (result.Cut || result.GaveUp):
		return nil, errEndless
	case recording.Dropped() > 0:
		return nil, errTooLong
	}
	at := &position{moves: by.offered, events: slices.DeleteFunc(recording.Events(), func(e trace.Event) bool {
		return e.Object.Kind == trace.Variable && !slices.Contains(p.shown[e.Pos], e.Object.Name)
	})}
	for i := range at.moves {
		at.moves[i].make = func() (*position, error) { return p.position(append(slices.Clip(made), i)) }
	}
	if at.moves == nil {
		at.err = at.events[len(at.events)-1].Err
	}
	understood := result.Uncontrolled == nil && !result.Partial
	for site := range result.Racy {
		understood = understood && p.racy[site]
	}
	if understood {
		at.key = by.key(result.Steps[:min(len(result.Steps), by.steps)])
	}
	return at, nil
}

// A player is the strategy that makes some choices, and gives the run up at the next.
type player struct {
	*program
	left    []int      // the choices still to make, each from 0
	random  *rand.Rand // makes them all, in a rehearsal
	offered []move

	steps  int           // how many have begun, up to the end of the program
	values map[int][]int // what was chosen within each
}

// Next implements [sim.Strategy].
func (p *player) Next(r *sim.Run) *sim.G {
	enabled := slices.Clone(r.Enabled())
	slices.SortFunc(enabled, func(a, b *sim.G) int { return cmp.Compare(uint(a.ID-1), uint(b.ID-1)) }) // the clock last
	if r.Over() {
		return inRotation(r, enabled)
	}
	p.steps++
	if i := slices.IndexFunc(enabled, isUnnoticed); i >= 0 {
		return enabled[i]
	}
	// So main starts all of a WaitGroup's goroutines before the first move, unless one is about to wait.
	if main := enabled[0]; main.ID == sim.MainID && main.Op == sim.Count && !slices.ContainsFunc(enabled, func(g *sim.G) bool { return g.Op == sim.Wait }) {
		return main
	}
	if r.ClockIsDue() || len(enabled) == 1 {
		return enabled[len(enabled)-1]
	}
	if i := p.choose(len(enabled)); i >= 0 {
		return enabled[i]
	}
	for _, g := range enabled {
		op, writes := g.Op, g.Writes
		p.offered = append(p.offered, move{task: g.ID, label: func(name string) string { return sayOperation(name, op, writes) }})
	}
	return nil
}

// inRotation picks those who run on unheard, in an order that does not depend on the way to the end.
func inRotation(r *sim.Run, enabled []*sim.G) *sim.G {
	if r.ClockIsDue() {
		return enabled[len(enabled)-1]
	}
	return enabled[max(0, slices.IndexFunc(enabled, func(g *sim.G) bool { return g.ID > r.Last().ID }))]
}

// isUnnoticed reports whether nothing is lost by letting g take its next step at once.
// A Done can only end a wait, and who is woken need not go on.
func isUnnoticed(g *sim.G) bool {
	return g.Op == sim.Start || g.Op == sim.Resume || g.Op == sim.Compute || g.Op == sim.Done
}

// Choose implements [sim.Strategy].
func (p *player) Choose(g *sim.G, what sim.Choice, n int) int {
	if g.Run().Over() {
		return 0
	}
	if i := p.choose(n); i >= 0 {
		if p.values != nil {
			p.values[p.steps-1] = append(p.values[p.steps-1], i)
		}
		return i
	}
	for i := range n {
		p.offered = append(p.offered, move{task: g.ID, label: func(name string) string { return sayOutcome(name, what, i) }})
	}
	p.values[p.steps-1] = append(p.values[p.steps-1], -1)
	return -1
}

func (p *player) choose(n int) int {
	switch {
	case p.random != nil:
		return p.random.IntN(n)
	case len(p.left) == 0:
		return -1
	}
	next := min(p.left[0], n-1) // a program that keeps state may offer less than it did
	p.left = p.left[1:]
	return next
}

// Preempts implements [sim.Strategy].
func (p *player) Preempts(g *sim.G, at *host.Position) bool {
	return p.racy[at] || g == nil && at != nil && p.shown[*at] != nil
}

var hashSeed = maphash.MakeSeed()

// key is the same for runs that differ only in the order of steps that can be
// swapped. Each step is known by the steps that it cannot be swapped with.
func (p *player) key(steps []sim.Step) (sum uint64) {
	mix := func(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }
	latest, written, read := map[int]uint64{}, map[int]uint64{}, map[int]uint64{}
	for i, step := range steps {
		h := mix(uint64(step.G), latest[step.G])
		for _, value := range p.values[i] {
			h = mix(h, uint64(value))
		}
		for _, touch := range step.Touches {
			if h = mix(h, written[touch.Lane]); touch.Writes {
				h = mix(h, read[touch.Lane])
			}
		}
		for _, touch := range step.Touches {
			if touch.Writes {
				written[touch.Lane], read[touch.Lane] = h, 0
			} else {
				read[touch.Lane] += h
			}
		}
		latest[step.G], sum = h, sum+h
	}
	return sum
}
