package lower

// Most ranges over a map add up its values, or collect its keys for sorting. Their
// order cannot show, so package explore need not doubt its own report for them.

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A mapLoop is the blocks of a range over a map.
type mapLoop struct{ head, body, done *ssa.BasicBlock }

// ignoresOrder reports whether the loop is known to come to the same in any order:
// it visits every entry, and changes only sums of integers and lists that it then sorts.
func ignoresOrder(r *ssa.Range) bool {
	next := slices.IndexFunc(*r.Referrers(), func(user ssa.Instruction) bool { _, ok := user.(*ssa.Next); return ok })
	if next < 0 {
		return false
	}
	head := (*r.Referrers())[next].Block()
	if len(head.Succs) != 2 {
		return false
	}
	l := mapLoop{head, head.Succs[0], head.Succs[1]}
	for _, block := range r.Parent().Blocks {
		if !l.contains(block) {
			continue
		}
		if block != head && slices.ContainsFunc(block.Succs, func(to *ssa.BasicBlock) bool { return !l.contains(to) }) {
			return false
		}
		if slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool { return !l.commutes(instr) }) {
			return false
		}
	}
	return true
}

// The body of an empty loop is its head.
func (l mapLoop) contains(b *ssa.BasicBlock) bool {
	return b == l.head || l.body != l.head && l.body.Dominates(b)
}

func (l mapLoop) commutes(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Phi:
		return instr.Block() != l.head || l.accumulates(instr)
	case *ssa.Store:
		return l.owns(instr.Addr) || l.addsTo(instr)
	case *ssa.UnOp:
		return instr.Op != token.ARROW
	case *ssa.Call:
		return callsBuiltin(instr, "len") || callsBuiltin(instr, "append") && l.carries(instr.Call.Args[0])
	case *ssa.Next, *ssa.Extract, *ssa.If, *ssa.Jump, *ssa.DebugRef, *ssa.BinOp, *ssa.Convert, *ssa.ChangeType,
		*ssa.Alloc, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice:
		return true
	}
	return false
}

// carries reports whether v is a variable that goes from one turn to the next.
func (l mapLoop) carries(v ssa.Value) bool {
	phi, ok := v.(*ssa.Phi)
	return ok && phi.Block() == l.head
}

// owns reports whether address is in a variable that lasts for one turn.
func (l mapLoop) owns(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc:
		return l.contains(address.Block())
	case *ssa.IndexAddr:
		return l.owns(address.X)
	}
	return false
}

// accumulates reports whether each turn only adds to a variable, and never looks at it.
func (l mapLoop) accumulates(variable *ssa.Phi) bool {
	if !isWholeNumber(variable.Type()) && !l.isSortedAfter(variable) {
		return false
	}
	stages := []ssa.Value{variable}
	for i := 0; i < len(stages); i++ {
		for _, user := range *stages[i].Referrers() {
			if value, ok := user.(ssa.Value); ok && l.contains(user.Block()) && !slices.Contains(stages, value) {
				stages = append(stages, value)
			} else if _, stores := user.(*ssa.Store); stores && l.contains(user.Block()) {
				return false
			}
		}
	}
	isStage := func(v ssa.Value) bool { return slices.Contains(stages, v) }
	return !slices.ContainsFunc(stages, func(stage ssa.Value) bool {
		switch stage := stage.(type) {
		case *ssa.Phi:
			for i, edge := range stage.Edges {
				if !isStage(edge) && (stage != variable || l.contains(stage.Block().Preds[i])) {
					return true
				}
			}
			return false
		case *ssa.BinOp:
			return !isSum(stage) || isStage(stage.Y)
		case *ssa.Call:
			return !callsBuiltin(stage, "append") || isStage(stage.Call.Args[1])
		}
		return true
	})
}

// isSortedAfter reports whether a list is put in its natural order as soon as the loop ends.
func (l mapLoop) isSortedAfter(list *ssa.Phi) bool {
	for _, instr := range l.done.Instrs {
		if call, ok := instr.(*ssa.Call); ok {
			obj := calledObject(&call.Call)
			return obj != nil && len(l.done.Preds) == 1 &&
				slices.Contains([]string{"sort.Strings", "sort.Ints", "slices.Sort"}, obj.FullName()) && call.Call.Args[0] == list
		}
		if slices.Contains(*list.Referrers(), instr) {
			return false
		}
	}
	return false
}

// addsTo recognises total += x, for a total in memory that the loop does not otherwise read.
func (l mapLoop) addsTo(store *ssa.Store) bool {
	sum, ok := store.Val.(*ssa.BinOp)
	if !ok || !isSum(sum) || !isNamedVariable(store.Addr) || len(*sum.Referrers()) != 1 {
		return false
	}
	old, ok := sum.X.(*ssa.UnOp)
	if !ok || old.Op != token.MUL || old.X != store.Addr || len(*old.Referrers()) != 1 || !l.contains(old.Block()) {
		return false
	}
	for _, block := range store.Parent().Blocks {
		for _, instr := range block.Instrs {
			if load, ok := instr.(*ssa.UnOp); ok && load.Op == token.MUL && load != old && l.contains(block) && mayAlias(load.X, store.Addr) {
				return false
			}
		}
	}
	return true
}

func mayAlias(address, variable ssa.Value) bool {
	switch address.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return false
	}
	return address == variable || !isNamedVariable(address) && types.Identical(address.Type(), variable.Type())
}

func isNamedVariable(address ssa.Value) bool {
	switch address.(type) {
	case *ssa.Global, *ssa.FreeVar, *ssa.Alloc:
		return true
	}
	return false
}

// A sum of floats depends on its order, and so does one of strings.
func isSum(op *ssa.BinOp) bool {
	return (op.Op == token.ADD || op.Op == token.SUB) && isWholeNumber(op.Type())
}

func isWholeNumber(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

func callsBuiltin(call *ssa.Call, name string) bool {
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}
