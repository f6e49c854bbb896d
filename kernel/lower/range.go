package lower

// A range over a map or a string asks a helper for each step. Package go/ssa has
// turned the other ranges into plain loops, and a range over func into a closure.
//
//	for k, v := range m    r1 = rangeMap_1(r0)
//	                       b1: r2 = next_2(r1, &r3, &r4)

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/probe"
)

// rangeLayouts are those of a range's state: an iterator, or a string and a position.
func (f *function) rangeLayouts(instr *ssa.Range) []reflect.Type {
	if is[*types.Map](instr.X.Type()) {
		return takes(wordLayout)
	}
	return takes(f.layoutOf(instr.X.Type()), intLayout)
}

func (f *function) nextLayouts(instr *ssa.Next) []reflect.Type {
	if instr.IsString {
		return takes(boolLayout, intLayout, reflect.TypeFor[rune]())
	}
	m := f.layoutOf(instr.Iter.(*ssa.Range).X.Type())
	return takes(boolLayout, m.Key(), m.Elem())
}

func (f *function) lowerRange(instr *ssa.Range) {
	state := f.parts(instr)
	if !is[*types.Map](instr.X.Type()) {
		f.assign(state[0], instr.X)
		f.emit("%s = 0", state[1].written())
		return
	}
	m := f.inRegister(instr.X)
	f.emitCall(state, f.rangeHelper(instr, m.layout), m.String())
}

func (f *function) lowerNext(instr *ssa.Next) {
	state, step := f.parts(instr.Iter), f.parts(instr)
	if instr.IsString {
		f.emitCall(step, f.plainHelper("nextRune", rt.NextRune), state[0].String(), "&"+state[1].updated())
		return
	}
	as := signature(takes(wordLayout, reflect.PointerTo(step[1].layout), reflect.PointerTo(step[2].layout)), boolLayout)
	next := f.instrument(f.sharedHelper("next", (*rt.MapRange).Next, as), func() any { return (*probe.MapRange).Next })
	f.emitCall(step[:1], next, state[0].String(), "&"+step[1].written(), "&"+step[2].written())
}
