package lower

// Every if, for, switch, break and continue becomes gotos. A jump back polls.
//
//	for i < n { i++ }    b1:
//	                         if r0 < r1 {
//	                             r0 = r0 + 1
//	                             if PollF_1 { at = site_2; poll_3() }
//	                             goto b1
//	                         }
//
// yaegi ignores b in a bare switch's "case a, b:", and has no range over func.

import (
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

func (f *function) lowerBlocks() {
	edges := f.statementEdges()
	for _, b := range f.fn.Blocks {
		f.starts = append(f.starts, &block{label: fmt.Sprint("b", b.Index, ":")})
		f.ordered = append(f.ordered, f.inCompilerOrder(b, edges))
		f.hasLabel = f.hasLabel || b.Index > 0 && b != f.fn.Recover && isLabel(b.Comment)
		f.findFolds(f.ordered[b.Index])
	}
	f.findLocals()
	f.current.next = append(f.current.next, f.starts[0])
	f.lowerTree(f.fn.Blocks[0])
}

// lowerTree lowers b, and the blocks that only b leads to.
func (f *function) lowerTree(b *ssa.BasicBlock) {
	if f.begin(f.starts[b.Index]); len(b.Preds) != 1 {
		f.site = nil
	}
	for _, instr := range f.ordered[b.Index] {
		if f.Stopped() {
			panic(ErrStopped)
		}
		f.moveTo(positionOf(instr))
		if _, deferring := instr.(*ssa.RunDefers); deferring && f.fn.Recover != nil {
			f.emit("return")
			break
		}
		if !f.folded[instr] {
			f.lowerInstruction(instr)
		}
	}
	for _, join := range b.Dominees() {
		if len(join.Preds) > 1 {
			f.lowerTree(join)
		}
	}
}

func (f *function) lowerIf(instr *ssa.If) {
	from := instr.Block()
	if comparison, ok := instr.Cond.(*ssa.BinOp); ok && f.folded[comparison] {
		f.emit("if %s {", f.compare(comparison))
	} else {
		f.emit("if %s {", f.inRegister(instr.Cond))
	}
	test, site, at := f.current, f.site, f.at
	f.follow()
	f.jump(from, 0)
	f.begin(new(block))
	f.emit("}")
	test.next, f.site, f.at = append(test.next, f.current), site, at
	f.jump(from, 1)
}

// jump leaves from by its successor'th edge. A phi's value waits in a second
// register, because phis must all be read before any is written.
func (f *function) jump(from *ssa.BasicBlock, successor int) {
	to := from.Succs[successor]
	edge := slices.Index(to.Preds, from)
	if successor == 1 && from.Succs[0] == to {
		edge += 1 + slices.Index(to.Preds[edge+1:], from)
	}
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			f.assign(f.incoming(phi), phi.Edges[edge])
		}
	}
	// With goto, a loop may have several ways in, and so no head.
	if to.Dominates(from) || f.hasLabel && len(to.Preds) > 1 {
		f.poll(from, to)
	}
	target := f.starts[to.Index]
	f.current.lines = append(f.current.lines, line{text: "goto " + target.label[:len(target.label)-1], jump: target})
	f.current.next = append(f.current.next, target)
	if len(to.Preds) == 1 {
		f.lowerTree(to)
	}
}

// isLabel tells a block that a label names from those that go/ssa names, such as "if.then".
func isLabel(comment string) bool { return token.IsIdentifier(comment) }

func (f *function) incoming(phi *ssa.Phi) *register {
	if f.assigned[phi] == nil {
		layout := f.layoutOf(phi.Type())
		f.assigned[phi] = f.temporaries([]reflect.Type{layout, layout})
	}
	return f.assigned[phi][1]
}

func (f *function) poll(from, head *ssa.BasicBlock) {
	f.site, f.at = nil, f.loopPosition(from, head)
	f.emit("if %s {", f.record.PollName())
	f.mark()
	poll, calls := f.record.Poll, loopCalls(from, head)
	if calls {
		poll = f.record.PollCalling
	}
	record, loop := f.record, f.loopAt(head)
	f.emit("%s()", f.once([4]any{"poll", f.fn, calls, loop}, func() string {
		return f.instrument(f.export("poll", reflect.ValueOf(poll)), func() any { return record.PollInstrumented(loop) })
	}))
	f.emit("}")
}

// loopCalls reports whether a turn of a loop may do more than compute, and so
// costs more of a budget.
func loopCalls(from, head *ssa.BasicBlock) bool {
	for b := range loopBlocks(from, head) {
		if slices.ContainsFunc(b.Instrs, leavesFunction) {
			return true
		}
	}
	return false
}

func leavesFunction(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case ssa.CallInstruction:
		builtin, ok := instr.Common().Value.(*ssa.Builtin)
		return !ok || builtin.Name() != "len" && builtin.Name() != "cap"
	case *ssa.Send, *ssa.Select:
		return true
	}
	return false
}

// loopPosition finds a line of a loop. Jumps have no position, and "for {}" is only a jump.
func (f *function) loopPosition(from, head *ssa.BasicBlock) token.Pos {
	for _, instr := range slices.Concat(from.Instrs, head.Instrs) {
		if _, phi := instr.(*ssa.Phi); !phi && instr.Pos().IsValid() {
			return instr.Pos()
		}
	}
	found := f.at
	if f.fn.Syntax() != nil {
		for node := range ast.Preorder(f.fn.Syntax()) {
			if labelled, ok := node.(*ast.LabeledStmt); ok && labelled.Label.Name == head.Comment {
				return labelled.Pos()
			}
			if loop, ok := node.(*ast.ForStmt); ok && loop.Cond == nil {
				if found = loop.Pos(); len(loop.Body.List) == 0 {
					break
				}
			}
		}
	}
	return found
}
