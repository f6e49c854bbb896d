package search

// A coin that is tossed at each step almost never holds one goroutine back for long,
// which is what most bugs need. So goroutines get priorities. They change at a few
// random steps, as in PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010), or
// after a goroutine's own operations, as in POS (Yuan, Yang and Gu, 2018).

import (
	"math/rand/v2"
	"slices"

	"github.com/loopbook/loopbook/internal/sim"
)

// A sampler is the strategy of one random run.
type sampler struct {
	Sites
	random     *rand.Rand
	priorities []float64 // by ID
	lowest     float64
	changes    []int   // the steps at which the running goroutine falls to the lowest priority
	redraws    float64 // how likely a goroutine is to get a new one after an operation
	tosses     float64 // how likely a step is to go to anyone at all
	bias       float64 // how likely a choice is to be the same as the last of its size
	lastChoice map[int]int
	step, fair int  // after fair steps nobody is held back, so that the run can end
	isPatient  bool // a goroutine that is getting somewhere keeps its priority, however long it takes
	lastOp     sim.Op
	shortlist  []*sim.G
}

// Random returns how to run a program in a random order, with timers that are on time.
func Random(seed uint64) sim.Config {
	p := &sampler{random: rand.New(rand.NewPCG(seed, 0)), redraws: 1, fair: 10_000, lastChoice: map[int]int{}}
	return sim.Config{Strategy: p, Seed: seed}
}

// sample returns how to make one more run of about that length.
func sample(r *rand.Rand, racy Sites, length int, isCrowded, earlyTimers bool) sim.Config {
	p := &sampler{Sites: racy, random: r, fair: 3*length + 100, lastChoice: map[int]int{}}
	const long = 10_000 // of such a run, only fixed priorities reach the far corners
	style := r.IntN(8)
	if length > long && r.IntN(4) > 0 {
		style = 7
	}
	if isCrowded { // one run has many chances, if they all differ
		style = r.IntN(5)
	}
	switch style {
	case 0, 1, 2:
		p.redraws = 1
	case 3:
		p.redraws = 0.25
	case 4:
		p.tosses = 1
	default:
		p.isPatient = r.IntN(2) == 0 || length > long
		for range r.IntN(4) {
			// In a long run that repeats itself, an early step is as good as a late one.
			p.changes = append(p.changes, r.IntN(1+length>>r.IntN(3)))
		}
	}
	if r.IntN(4) == 0 {
		p.bias = 0.8
	}
	return sim.Config{Strategy: p, Seed: 1 + r.Uint64N(1_000_000), EarlyTimers: earlyTimers && r.IntN(2) == 0}
}

func (p *sampler) priority(g *sim.G) *float64 {
	for len(p.priorities) <= g.ID {
		p.priorities = append(p.priorities, p.random.Float64())
	}
	return &p.priorities[g.ID]
}

// Next implements [sim.Strategy].
func (p *sampler) Next(r *sim.Run) *sim.G {
	p.step++
	switch last := r.Last(); {
	case slices.Contains(p.changes, p.step) || last.Spins || r.Yields() && (!p.isPatient || last.Circles()) && p.random.IntN(2) == 0:
		p.lowest--
		*p.priority(last) = p.lowest
	case last.ID == sim.ClockID || p.lastOp != sim.Resume && p.lastOp != sim.Start && p.random.Float64() < p.redraws:
		*p.priority(last) = p.random.Float64()
	}
	enabled := r.Enabled()
	next := enabled[len(enabled)-1]
	switch {
	case p.step > p.fair:
		next = r.Usual()
	case p.random.Float64() < p.tosses:
		candidates := p.candidates(enabled)
		next = candidates[p.random.IntN(len(candidates))]
	default:
		for _, g := range p.candidates(enabled) {
			if own := *p.priority(g); own > *p.priority(next) {
				next = g
			}
		}
	}
	p.lastOp = next.Op
	return next
}

// candidates returns, of very many goroutines, the newest, and now and then a few others.
func (p *sampler) candidates(enabled []*sim.G) []*sim.G {
	const most = 32
	if len(enabled) <= most {
		return enabled
	}
	newest := enabled[len(enabled)-most/2:]
	if p.random.IntN(len(enabled)) >= most {
		return newest
	}
	p.shortlist = append(p.shortlist[:0], newest...)
	p.shortlist = append(p.shortlist, enabled[p.random.IntN(len(enabled)-most/2):][:most/2]...)
	return p.shortlist
}

// Choose implements [sim.Strategy].
func (p *sampler) Choose(_ *sim.G, _ sim.Choice, n int) int {
	if last, made := p.lastChoice[n]; made && p.random.Float64() < p.bias {
		return last
	}
	p.lastChoice[n] = p.random.IntN(n)
	return p.lastChoice[n]
}
