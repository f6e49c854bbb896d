package lower

// Within a statement, variables are read after the calls have been made.
//
//	fmt.Println(n, next())    r0 = next(); r1 = *n; ...
//
// Go leaves this order open. Package go/ssa reads n first, and the compiler last,
// and a learner will compare us with the compiler.

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// statementEdges returns, sorted, where the function's statements begin and end.
func (f *function) statementEdges() (edges []token.Pos) {
	roots := []ast.Node{f.fn.Syntax()}
	if f.fn.Syntax() == nil {
		if roots = nil; f.fn.Name() == "init" {
			for _, file := range f.Files {
				roots = append(roots, file)
			}
		}
	}
	for _, root := range roots {
		ast.Inspect(root, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.FuncLit, *ast.FuncDecl:
				return node == root
			case ast.Stmt, *ast.ValueSpec:
				edges = append(edges, node.Pos(), node.End())
			}
			return true
		})
	}
	slices.Sort(edges)
	return edges
}

// A reordering holds reads back until something needs them.
type reordering struct {
	done      []ssa.Instruction
	held      []ssa.Instruction
	isHeld    map[ssa.Value]bool // also literals with a held store
	statement int                // of the held reads
}

func (f *function) inCompilerOrder(b *ssa.BasicBlock, edges []token.Pos) []ssa.Instruction {
	r := reordering{isHeld: map[ssa.Value]bool{}}
	for _, instr := range b.Instrs {
		statement, _ := slices.BinarySearch(edges, positionOf(instr)+1)
		if isCall(instr) || positionOf(instr).IsValid() {
			if statement != r.statement || !positionOf(instr).IsValid() {
				r.releaseAll()
			}
			r.statement = statement
		}
		switch literal := literalOf(instr); {
		case isRead(instr), literal != nil && len(r.held) > 0, f.canWait(instr) && r.needsHeld(instr):
			r.hold(instr, literal)
		case isCall(instr) || isPure(instr) && instr != b.Instrs[len(b.Instrs)-1]:
			r.releaseFor(instr)
			r.done = append(r.done, instr)
		default:
			r.releaseAll()
			r.done = append(r.done, instr)
		}
	}
	return r.done
}

func isRead(instr ssa.Instruction) bool {
	load, ok := instr.(*ssa.UnOp)
	_, lookup := instr.(*ssa.Lookup)
	return (lookup || ok && load.Op == token.MUL) && instr.Pos().IsValid()
}

func isCall(instr ssa.Instruction) bool {
	receive, ok := instr.(*ssa.UnOp)
	_, call := instr.(*ssa.Call)
	return call || ok && receive.Op == token.ARROW
}

// literalOf returns the composite literal, or the packed arguments, that instr stores in.
func literalOf(instr ssa.Instruction) ssa.Value {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return nil
	}
	for address := store.Addr; ; {
		switch part := address.(type) {
		case *ssa.FieldAddr:
			address = part.X
		case *ssa.IndexAddr:
			address = part.X
		case *ssa.Alloc:
			if part.Comment == "varargs" || part.Comment == "slicelit" || part.Comment == "complit" {
				return part
			}
			return nil
		default:
			return nil
		}
	}
}

// canWait reports whether the compiler leaves instr until after the calls.
func (f *function) canWait(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Extract, *ssa.ChangeType, *ssa.ChangeInterface:
		return true
	case *ssa.UnOp:
		return instr.Op != token.ARROW
	case *ssa.Convert:
		return hasInfo(instr.Type(), types.IsNumeric)
	case *ssa.Slice:
		_, literal := instr.X.(*ssa.Alloc)
		return literal
	case *ssa.MakeInterface:
		// What it cannot pass in registers, it copies at once, unless that has a lasting address.
		if load, ok := instr.X.(*ssa.UnOp); ok && load.Op == token.MUL {
			if _, global := load.X.(*ssa.Global); global {
				return true
			}
		}
		layout := f.layoutOf(instr.X.Type())
		return layout.Kind() == reflect.String || layout.Kind() == reflect.Slice || layout.Kind() <= reflect.Float64 && layout.Size() > 1
	}
	return false
}

func (r *reordering) needsHeld(instr ssa.Instruction) bool {
	return slices.ContainsFunc(instr.Operands(nil), func(v *ssa.Value) bool { return r.isHeld[*v] })
}

func (r *reordering) hold(instr ssa.Instruction, literal ssa.Value) {
	r.held = append(r.held, instr)
	if v, ok := instr.(ssa.Value); ok {
		r.isHeld[v] = true
	} else {
		r.isHeld[literal] = true
	}
}

func (r *reordering) releaseAll() {
	if len(r.held) > 0 {
		r.done, r.held, r.isHeld = append(r.done, r.held...), nil, map[ssa.Value]bool{}
	}
}

// releaseFor releases what instr needs. Operands come in order, so that is the
// latest of the held, from the earliest that it leads to.
func (r *reordering) releaseFor(instr ssa.Instruction) {
	if !r.needsHeld(instr) {
		return
	}
	needed := map[ssa.Value]bool{}
	need := func(instr ssa.Instruction) {
		for _, v := range instr.Operands(nil) {
			needed[*v] = true
		}
	}
	need(instr)
	first := len(r.held)
	for i, held := range slices.Backward(r.held) {
		if v, ok := held.(ssa.Value); ok && needed[v] || !ok && needed[literalOf(held)] {
			for ; first > i; first-- {
				need(r.held[first-1])
			}
		}
	}
	for _, held := range r.held[first:] {
		if v, ok := held.(ssa.Value); ok {
			delete(r.isHeld, v)
		}
	}
	r.done, r.held = append(r.done, r.held[first:]...), r.held[:first]
}
