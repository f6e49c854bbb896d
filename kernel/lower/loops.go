package lower

// A run under package sched must tell a loop that is only long from one that gets nowhere.

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/internal/sim"
)

// loopBlocks returns the blocks that lead round from head to the jump back that ends from.
func loopBlocks(from, head *ssa.BasicBlock) map[*ssa.BasicBlock]bool {
	blocks := map[*ssa.BasicBlock]bool{}
	for pending := []*ssa.BasicBlock{from}; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !blocks[b] {
			if blocks[b] = true; b != head {
				pending = append(pending, b.Preds...)
			}
		}
	}
	return blocks
}

func (f *function) loopAt(head *ssa.BasicBlock) *sim.Loop {
	if f.loops[head] != nil {
		return f.loops[head]
	}
	blocks := map[*ssa.BasicBlock]bool{}
	for _, from := range head.Preds {
		if head.Dominates(from) {
			for b := range loopBlocks(from, head) {
				blocks[b] = true
			}
		}
	}
	loop := new(sim.Loop)
	if _, carries := head.Instrs[0].(*ssa.Phi); len(blocks) > 0 { // with goto, a loop may have no head
		loop.Ends, loop.Stateless = sim.Open, !carries
	}
	for b := range blocks {
		if slices.ContainsFunc(b.Succs, func(to *ssa.BasicBlock) bool { return !blocks[to] }) {
			loop.Ends = min(loop.Ends, dependence(b.Instrs[len(b.Instrs)-1].(*ssa.If).Cond, blocks))
		}
		loop.Stateless = loop.Stateless && !slices.ContainsFunc(b.Instrs, hasUnseenEffect)
	}
	f.loops[head] = loop
	return loop
}

func hasUnseenEffect(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Store, *ssa.Defer, *ssa.Next:
		return true
	case *ssa.Call:
		obj := calledObject(&instr.Call)
		if obj == nil || obj.Pkg() == nil {
			return !callsBuiltin(instr, "len")
		}
		return !slices.Contains([]string{"sync", "sync/atomic", "context", "runtime"}, obj.Pkg().Path()) && (!isMain(obj.Pkg()) || instr.Call.IsInvoke())
	}
	return false
}

func dependence(v ssa.Value, loop map[*ssa.BasicBlock]bool) sim.Ending {
	if instr, ok := v.(ssa.Instruction); !ok || !loop[instr.Block()] {
		return sim.Open
	}
	switch v := v.(type) {
	case *ssa.BinOp:
		return min(dependence(v.X, loop), dependence(v.Y, loop))
	case *ssa.Extract:
		switch tuple := v.Tuple.(type) {
		case *ssa.Select:
			if v.Index < 2 { // which case, and whether its channel is open
				return sim.Open
			}
		case *ssa.UnOp:
			if v.Index == 1 {
				return sim.Open
			}
		default:
			return dependence(tuple, loop)
		}
	case *ssa.UnOp:
		if v.Op == token.NOT {
			return dependence(v.X, loop)
		} else if v.Op == token.MUL && !isPrivate(v.X) && !hasIndex(v.X) {
			return sim.Watching
		}
	case *ssa.Call:
		if obj := calledObject(&v.Call); obj != nil && obj.Pkg() != nil && strings.HasPrefix(obj.Pkg().Path(), "math/rand") {
			return sim.Counted // its luck will turn
		}
		kind := sim.Watching
		for _, arg := range v.Call.Args {
			if _, isAddress := arg.(*ssa.FieldAddr); !isAddress {
				kind = min(kind, dependence(arg, loop))
			}
		}
		return kind
	}
	return sim.Counted
}

// hasIndex reports whether an address may be another in each turn.
func hasIndex(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return hasIndex(address.X)
	case *ssa.UnOp:
		return hasIndex(address.X)
	case *ssa.IndexAddr, *ssa.Phi:
		return true
	}
	return false
}
