package sim

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
)

// A Choice is something that Go leaves open, other than who runs next.
type Choice struct {
	Kind ChoiceKind
	// Among has the index of each ready case of a select, in the order of the source.
	Among []int
}

// A ChoiceKind is a kind of [Choice].
type ChoiceKind string

// The kinds of choice.
const (
	WhichCase   ChoiceKind = "select"
	WhichKey    ChoiceKind = "map order"
	WhichNumber ChoiceKind = "random number"
	WhichItem   ChoiceKind = "pool"  // whether a sync.Pool has kept an item
	WhichTimer  ChoiceKind = "timer" // of those that are due together
)

// Past these sizes the outcome comes from the run's seed, and no search is complete.
const (
	mostNumbers = 10
	mostKeys    = 5
	mostRetries = 50 // random numbers, or choices of a goroutine that goes in circles
)

func (g *G) choose(what Choice, n int) int {
	r := g.run
	if n == 1 {
		return 0
	}
	g.changed = true
	// Go's choices are fair. A strategy's need not be, and could keep a loop from ever ending.
	if g.Circles() || what.Kind == WhichNumber {
		if g.retries++; g.retries > mostRetries {
			return g.source().IntN(n)
		}
	}
	chosen := r.Strategy.Choose(g, what, n)
	if chosen < 0 {
		if r.abandon(); g.ID != ClockID {
			g.vanish()
		}
		return 0
	}
	if chosen != 0 {
		r.result.Schedule.Moves = append(r.result.Schedule.Moves, Move{g.ID, g.Tick, chosen, true})
	}
	g.Tick++
	return chosen
}

// source is g's own, so that what it draws does not depend on the others' turns.
func (g *G) source() *rand.Rand {
	r := g.run
	r.result.Partial, r.result.Schedule.Seed = true, r.Seed
	if g.changed = true; g.random == nil {
		g.random = rand.New(rand.NewPCG(r.Seed, uint64(g.ID)))
	}
	return g.random
}

// Uint64 stands in for the global source of math/rand.
func (g *G) Uint64() uint64 {
	defer g.enter().leave()
	return g.source().Uint64()
}

// Below returns a random number from 0 up to n, which is positive.
func (g *G) Below(n uint64) uint64 {
	defer g.enter().leave()
	if n <= mostNumbers {
		return uint64(g.choose(Choice{Kind: WhichNumber}, int(n)))
	}
	return g.source().Uint64N(n)
}

// Order puts the keys of a map in the order in which a range will meet them.
// If the order cannot matter, it is no choice.
func (g *G) Order(keys []reflect.Value, matters bool) {
	r := g.enter()
	defer r.leave()
	r.charge(len(keys) * accessCost)
	slices.SortFunc(keys, r.compareKeys)
	if sorts := g.sortsKeys; !matters || sorts {
		g.sortsKeys = sorts && !matters
		return
	}
	if len(keys) > mostKeys {
		g.source().Shuffle(len(keys), reflect.Swapper(keys))
		return
	}
	for i := range keys {
		j := i + g.choose(Choice{Kind: WhichKey}, len(keys)-i)
		keys[i], keys[j] = keys[j], keys[i]
	}
}

// SortsKeys says that the keys or values of g's next range over a map are only to be sorted.
func (g *G) SortsKeys() { g.sortsKeys = true }

// LeaveOpen notes that Go allows outcomes here which no schedule gives.
func (g *G) LeaveOpen() {
	r := g.enter()
	defer r.leave()
	r.result.Partial = true
}

// NoteKey hears of a key that may hold pointers. Addresses differ from run to
// run, so such keys are sorted by when they were first seen.
func (g *G) NoteKey(key reflect.Value) {
	r := g.enter()
	defer r.leave()
	r.compareKeys(key, key)
}

func (r *Run) rank(p unsafe.Pointer) int {
	if r.ranks == nil {
		r.ranks = map[unsafe.Pointer]int{}
	}
	if r.ranks[p] == 0 {
		r.ranks[p] = len(r.ranks) + 1
	}
	return r.ranks[p]
}

func (r *Run) compareKeys(a, b reflect.Value) (order int) {
	switch kind := a.Kind(); {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	case kind == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case kind == reflect.Bool:
		return compareBools(a.Bool(), b.Bool())
	case kind == reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = r.compareKeys(a.Field(i), b.Field(i))
		}
	case kind == reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = r.compareKeys(a.Index(i), b.Index(i))
		}
	case kind == reflect.Interface && (a.IsNil() || b.IsNil()):
		return compareBools(!a.IsNil(), !b.IsNil())
	case kind == reflect.Interface && a.Elem().Type() != b.Elem().Type():
		return cmp.Compare(a.Elem().Type().String(), b.Elem().Type().String())
	case kind == reflect.Interface:
		return r.compareKeys(a.Elem(), b.Elem())
	case kind == reflect.Pointer || kind == reflect.Chan || kind == reflect.UnsafePointer:
		return cmp.Compare(r.rank(a.UnsafePointer()), r.rank(b.UnsafePointer()))
	}
	return order
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
