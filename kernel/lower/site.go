package lower

// Before a statement that can panic or call, the variable at says where it is.
//
//	xs[i]    at = site_4
//	         r2 = r0[r1]
//
// yaegi's positions name a function's first statement, and it words a bad index
// as package reflect does. A site has the line, and says which variables hold
// the slice and the index, so that rt can word the error as Go would.

import (
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

type site struct {
	*rt.Site
	name   string
	bounds []bounds
}

// bounds is rt.Bounds before registers have their places.
type bounds struct {
	of      bound
	indexes []bound
}

func (b bounds) equal(other bounds) bool {
	return b.of == other.of && slices.Equal(b.indexes, other.indexes)
}

type bound struct {
	rt.Operand
	register *register
}

// positionOf is instr.Pos, but for [N]T(s), whose position go/ssa gives to the load that follows.
func positionOf(instr ssa.Instruction) token.Pos {
	if pointer, ok := instr.(*ssa.SliceToArrayPointer); ok && !instr.Pos().IsValid() && len(*pointer.Referrers()) > 0 {
		return (*pointer.Referrers())[0].Pos()
	}
	return instr.Pos()
}

func (f *function) moveTo(pos token.Pos) {
	if pos.IsValid() {
		f.at = pos
		if f.Position(pos).Line != 0 {
			f.pos = pos
		}
	}
}

// mark comes before a statement that can panic or call, with the bounds that it checks.
func (f *function) mark(checks ...bounds) {
	position := f.Position(f.at)
	if position.Line != 0 {
		position.Func = f.tracebackName(f.fn)
	}
	if f.record.Wrapper && f.fn.Object() != nil {
		position = rt.Site{}.Position
	}
	if f.site == nil || f.site.Position != position || checks != nil && f.site.bounds != nil && !slices.EqualFunc(checks, f.site.bounds, bounds.equal) {
		made := &rt.Site{Function: f.record, Position: position}
		f.site = &site{Site: made, name: f.export("site", reflect.ValueOf(made))}
		f.sites = append(f.sites, f.site)
		f.emit("at = %s", f.site.name)
	}
	if checks != nil {
		f.site.bounds = checks
	}
}

// resolveBounds finds registers in the frame: results, parameters, at, and variables.
func (f *function) resolveBounds(results, parameters int) {
	resolve := func(b bound) rt.Operand {
		if b.register != nil {
			variable := b.register.root().variable
			if b.Register = results + variable; variable > parameters {
				b.Register++
			}
		}
		return b.Operand
	}
	for _, s := range f.sites {
		for _, check := range s.bounds {
			resolved := rt.Bounds{Of: resolve(check.of)}
			for _, index := range check.indexes {
				resolved.Indexes = append(resolved.Indexes, resolve(index))
			}
			s.Bounds = append(s.Bounds, resolved)
		}
	}
}
