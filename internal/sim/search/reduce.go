package search

// Dynamic partial-order reduction, with source sets and sleep sets (Abdulla, Aronis,
// Jonsson and Sagonas, 2014). Runs that differ only in the order of steps that touch
// nothing in common are the same run. So after each run, the search looks for pairs of
// steps that do conflict, and goes back to try each pair the other way round.

import (
	"slices"

	"github.com/loopbook/loopbook/internal/sim"
)

const (
	exhaustShare = 0.7       // of the budget
	largestTable = 4_000_000 // of steps by goroutines
	// Past this cost, a goroutine that keeps others asleep is taken to be spinning.
	longestSleep = 50_000
)

// exhaust reports whether it has tried every schedule that can make a difference.
func (s *searcher) exhaust() bool {
	t := &tree{Sites: s.Racy}
	for {
		result := s.run(sim.Config{Strategy: t, Seed: s.Seed, EarlyTimers: !s.NoEarlyTimers, KeepSteps: true})
		if s.newlyRacy { // there are more places to be interrupted at
			t = &tree{Sites: s.Racy}
		} else {
			cost, ok := t.learn(result.Steps)
			if s.spent += cost; !ok || t.strayed || s.incomplete {
				s.Unsteady = s.Unsteady || t.strayed && len(s.Uncontrolled) == 0
				return false
			}
			if t.patience = 2 * s.first.Cost; !t.advance() {
				return !t.spun
			}
		}
		if left := exhaustShare*float64(s.Cost) - float64(s.spent); !s.goesOn(exhaustShare) || float64(t.untried*s.first.Cost) > left {
			return false
		}
	}
}

// A tree is the strategy of the reduction. It holds the path to the current run.
type tree struct {
	Sites
	path     []*node
	untried  int // branches, on all of the path
	fresh    int // the first step that the current run does not share with the last
	patience int

	depth, step   int
	previous      *node // of the last step
	isFree        bool  // the rest of this run is one that has been tried
	hasSpinner    bool
	strayed, spun bool
}

// A node is a choice: of who takes a step, or of a value within one.
type node struct {
	chosen int
	values int // how many there are to choose among; 0 for a step

	enabled []int
	wanted  []int     // to be tried, and not yet begun
	asleep  []sleeper // whose step has been tried here, or at an ancestor with nothing in between that matters to it
	touches []sim.Touch
	lanes   int
}

type sleeper struct {
	g       int
	touches []sim.Touch
	lanes   int // the later ones are numbered otherwise in another run
}

func (n *node) isAsleep(g int) bool {
	return slices.ContainsFunc(n.asleep, func(s sleeper) bool { return s.g == g })
}

func (s sleeper) conflicts(touches []sim.Touch) bool {
	for _, a := range s.touches {
		for _, b := range touches {
			if (a.Writes || b.Writes) && min(a.Lane, s.lanes) == min(b.Lane, s.lanes) {
				return true
			}
		}
	}
	return false
}

// Next implements [sim.Strategy].
func (t *tree) Next(r *sim.Run) *sim.G {
	if t.isFree {
		return r.Usual()
	}
	// A run with an idle turn of a spin-wait is as good as one without. So the spinner is left
	// where it is: the conflict with whatever it waits for leads to the run in which it comes later.
	enabled := r.Enabled()
	if t.hasSpinner = t.hasSpinner || r.Last().Spins; t.hasSpinner {
		enabled = slices.DeleteFunc(slices.Clone(enabled), func(g *sim.G) bool { return g.Spins })
	}
	if t.depth == len(t.path) {
		t.extend(r, enabled)
	}
	if t.isFree {
		return r.Usual()
	}
	n := t.path[t.depth]
	i := slices.IndexFunc(enabled, func(g *sim.G) bool { return g.ID == n.chosen })
	if i < 0 || n.values != 0 || len(enabled) != len(n.enabled) {
		t.strayed, t.isFree = true, true
		return r.Usual()
	}
	t.depth, t.step, t.previous = t.depth+1, t.step+1, n
	return enabled[i]
}

// extend adds a node for the next step, or sets the run free.
func (t *tree) extend(r *sim.Run, enabled []*sim.G) {
	if t.step*len(enabled) > largestTable {
		t.isFree, t.spun = true, true
		return
	}
	n := &node{chosen: r.Usual().ID, lanes: r.Lanes(), enabled: make([]int, len(enabled))}
	for i, g := range enabled {
		n.enabled[i] = g.ID
	}
	if t.previous != nil {
		taken := r.Steps()[len(r.Steps())-1].Touches
		for _, s := range t.previous.asleep {
			if !s.conflicts(taken) {
				n.asleep = append(n.asleep, s)
			}
		}
	}
	if n.isAsleep(n.chosen) || t.hasSpinner && !slices.Contains(n.enabled, n.chosen) {
		awake := slices.IndexFunc(n.enabled, func(g int) bool { return !n.isAsleep(g) })
		if t.isFree = awake < 0 || r.Cost() > max(longestSleep, t.patience); t.isFree {
			t.spun = t.spun || awake >= 0
			return
		}
		n.chosen = n.enabled[awake]
	}
	t.path = append(t.path, n)
}

// Choose implements [sim.Strategy].
func (t *tree) Choose(_ *sim.G, _ sim.Choice, values int) int {
	if t.isFree {
		return 0
	}
	if t.depth == len(t.path) {
		t.path, t.untried = append(t.path, &node{values: values}), t.untried+values-1
	}
	n := t.path[t.depth]
	if t.depth++; n.values != values {
		t.strayed, t.isFree = true, true
		return 0
	}
	return n.chosen
}

// advance moves the path to the next branch, and reports whether there is one.
func (t *tree) advance() bool {
	t.depth, t.fresh, t.step, t.previous, t.isFree, t.hasSpinner = 0, t.step, 0, nil, false, false
	for ; len(t.path) > 0; t.path = t.path[:len(t.path)-1] {
		n := t.path[len(t.path)-1]
		if n.values == 0 {
			t.fresh--
		}
		switch {
		case n.chosen+1 < n.values:
			n.chosen++
			t.fresh--
		case len(n.wanted) > 0:
			n.asleep = append(n.asleep, sleeper{n.chosen, n.touches, n.lanes})
			n.chosen, n.wanted, n.touches = n.wanted[0], n.wanted[1:], nil
		default:
			continue
		}
		t.untried--
		return true
	}
	return false
}

// want sees that one of the goroutines is tried at n.
func (t *tree) want(n *node, goroutines ...int) {
	if slices.ContainsFunc(goroutines, func(g int) bool { return g == n.chosen || slices.Contains(n.wanted, g) || n.isAsleep(g) }) {
		return
	}
	if i := slices.IndexFunc(goroutines, func(g int) bool { return slices.Contains(n.enabled, g) }); i >= 0 {
		n.wanted = append(n.wanted, goroutines[i])
		t.untried++
	}
}

// learn finds the conflicts of a run's new steps. It reports false if the run is too large for that.
func (t *tree) learn(steps []sim.Step) (cost int, ok bool) {
	if t.strayed = t.strayed || t.depth < len(t.path); t.strayed {
		return 0, false
	}
	nodes := slices.DeleteFunc(slices.Clone(t.path), func(n *node) bool { return n.values != 0 })
	h := newHistory(steps[:len(nodes)])
	if h == nil {
		return 0, false
	}
	for j, step := range h.steps {
		races := h.add(j)
		if j < t.fresh {
			continue
		}
		nodes[j].touches = append(nodes[j].touches, step.Touches...)
		for _, i := range races {
			t.want(nodes[i], h.initials(i, j)...)
		}
		if step.Disarms {
			t.want(nodes[j], sim.ClockID)
		}
	}
	return h.work / 8, true
}
