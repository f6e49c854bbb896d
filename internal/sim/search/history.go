package search

import (
	"slices"

	"github.com/loopbook/loopbook/internal/sim"
)

// A history is the order that a run's steps must keep for it to be the same run.
type history struct {
	steps  []sim.Step
	width  int
	clocks []int32 // for each step and goroutine: one more than the latest step of that one's which it must follow
	latest []int   // by goroutine: one more than its latest step
	lanes  []laneUse
	work   int
}

type laneUse struct {
	write int // one more than the step
	reads []int
}

// newHistory returns nil if there are too many steps.
func newHistory(steps []sim.Step) *history {
	width, lanes := 0, 0
	for _, step := range steps {
		width = max(width, step.G+1)
		for _, touch := range step.Touches {
			lanes = max(lanes, touch.Lane+1)
		}
	}
	if len(steps)*width > largestTable {
		return nil
	}
	return &history{steps: steps, width: width, clocks: make([]int32, len(steps)*width), latest: make([]int, width), lanes: make([]laneUse, lanes)}
}

func (h *history) clock(step int) []int32 { return h.clocks[step*h.width:][:h.width] }

func (h *history) follows(later, earlier int) bool {
	return int(h.clock(later)[h.steps[earlier].G]) > earlier
}

func (h *history) join(later, earlier int) {
	to := h.clock(later)
	for g, step := range h.clock(earlier) {
		to[g] = max(to[g], step)
	}
	h.work += h.width
}

// add orders step j, and returns the earlier steps that only a conflict puts before it.
func (h *history) add(j int) (races []int) {
	step := h.steps[j]
	if own := h.latest[step.G]; own > 0 {
		h.join(j, own-1)
	}
	for _, i := range step.After {
		h.join(j, i)
	}
	var conflicts []int
	for _, touch := range step.Touches {
		use := &h.lanes[touch.Lane]
		if use.write > 0 {
			conflicts = append(conflicts, use.write-1)
		}
		if touch.Writes {
			conflicts = append(conflicts, use.reads...)
			use.write, use.reads = j+1, use.reads[:0]
		} else {
			use.reads = append(use.reads, j)
		}
	}
	slices.Sort(conflicts)
	for _, i := range slices.Backward(conflicts) {
		if i != j && !h.follows(j, i) {
			races = append(races, i)
			h.join(j, i)
		}
	}
	h.clock(j)[step.G], h.latest[step.G] = int32(j+1), j+1
	return races
}

// initials returns the goroutines that could go first, in place of step i, in a run that has step j before it.
func (h *history) initials(i, j int) (goroutines []int) {
	var firsts []int
	for k := i + 1; k <= j; k++ {
		if k < j && h.follows(k, i) {
			continue
		}
		if !slices.ContainsFunc(firsts, func(first int) bool { return h.follows(k, first) }) {
			firsts, goroutines = append(firsts, k), append(goroutines, h.steps[k].G)
		}
		h.work += len(firsts)
	}
	return goroutines
}
