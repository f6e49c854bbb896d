package sim

import (
	"unsafe"

	"github.com/loopbook/loopbook/internal/trace"
)

// A Step is what one goroutine did between two points.
type Step struct {
	G       int
	Touches []Touch
	After   []int // the steps without which it could not have been taken, by index
	Disarms bool  // it stopped a timer, which so has no step to be swapped with
}

// A Touch is the use of a lane: a part of something shared. Two steps can be
// swapped with no effect unless they touch one lane, and one of them writes it.
// Lanes are numbered in the order of their first use.
type Touch struct {
	Lane   int
	Writes bool
}

type lane int

func (r *Run) newLane() lane {
	r.lanes++
	return lane(r.lanes - 1)
}

func (r *Run) beginStep(g *G) {
	r.last = g
	r.steps++
	if r.KeepSteps {
		r.result.Steps = append(r.result.Steps, Step{G: g.ID, After: g.after})
		g.after = nil
	}
}

func (g *G) touch(l lane, writes bool) {
	if r := g.run; r.KeepSteps {
		step := &r.result.Steps[r.steps-1]
		step.Touches = append(step.Touches, Touch{int(l), writes})
	}
}

// follow puts g's next step after the one that count counts up to.
func (g *G) follow(count int) {
	if g.run.KeepSteps && count > 0 {
		g.after = append(g.after, count-1)
	}
}

// An objectKey finds a run's record of a value. It keeps the value alive, so that
// no other takes its address.
type objectKey struct {
	address unsafe.Pointer
	kind    trace.ObjectKind
}

// An object is what all such records have.
type object struct {
	objectKey
	lane lane
	id   int // in events; 0 until the first
}

// recordOf finds the record of a value, or has it made.
func recordOf[T any](r *Run, address unsafe.Pointer, kind trace.ObjectKind, create func(object) *T) *T {
	key := objectKey{address, kind}
	if found, ok := r.objects[key]; ok {
		return found.(*T)
	}
	made := create(object{objectKey: key, lane: r.newLane()})
	r.objects[key] = made
	return made
}
