package lower

// Reports and pictures of goroutines call a variable, a channel or a lock what the program does.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/probe"
)

// nameOf spells a value, or the variable at an address, or returns "".
func (f *function) nameOf(v ssa.Value) (name string) {
	switch v := v.(type) {
	case *ssa.Global, *ssa.FreeVar, *ssa.Parameter:
		name = v.Name()
	case *ssa.Phi:
		name = v.Comment
	case *ssa.Alloc:
		if name = v.Comment; slices.Contains([]string{"", "new", "complit", "slicelit", "makeslice", "varargs"}, name) {
			name = f.madeFor(v.Pos())
		}
	case *ssa.MakeChan, *ssa.MakeMap, *ssa.MakeSlice:
		name = f.madeFor(v.Pos())
	case *ssa.UnOp:
		if v.Op == token.MUL {
			name = f.nameOf(v.X)
		}
	case *ssa.Slice:
		name = f.nameOf(v.X)
	case *ssa.ChangeType:
		name = f.nameOf(v.X)
	case *ssa.FieldAddr:
		name = withField(f.nameOf(v.X), pointee(v.X.Type()).Underlying().(*types.Struct).Field(v.Field))
	case *ssa.IndexAddr:
		if name = f.nameOf(v.X); name != "" {
			name += "[…]"
		}
	}
	if strings.Contains(name, "$") { // go/ssa's own
		return ""
	}
	return name
}

func withField(base string, field *types.Var) string {
	if base != "" && field.Embedded() {
		return base
	}
	return strings.TrimPrefix(base+"."+field.Name(), ".")
}

// outerName returns the notebook's variable through which v is reached, or "".
func outerName(v ssa.Value) string {
	switch v := v.(type) {
	case *ssa.Global:
		if v.Object() != nil && isMain(v.Object().Pkg()) {
			return v.Name()
		}
	case *ssa.UnOp:
		return outerName(v.X)
	case *ssa.FieldAddr:
		return outerName(v.X)
	case *ssa.IndexAddr:
		return outerName(v.X)
	}
	return ""
}

// madeFor returns the variable or the field that is given what a make, a new or a literal makes at pos.
func (f *function) madeFor(pos token.Pos) string {
	if f.madeNames == nil {
		f.madeNames = map[token.Pos]string{}
		roots := []ast.Node{f.fn.Syntax()}
		if f.fn.Syntax() == nil && f.fn == f.main.Func("init") {
			roots = nil
			for _, file := range f.Files {
				roots = append(roots, file)
			}
		}
		for _, root := range roots {
			assignments(root, func(target, value ast.Expr) {
				if composite := compositeIn(value); composite != nil {
					f.madeNames[composite.Lbrace] = types.ExprString(target)
				} else if call, ok := value.(*ast.CallExpr); ok {
					f.madeNames[call.Lparen] = types.ExprString(target)
				}
			})
		}
	}
	return f.madeNames[pos]
}

// assignments visits each expression that is given to a variable, or to a field in a literal.
func assignments(root ast.Node, visit func(target, value ast.Expr)) {
	if root == nil {
		return
	}
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, value := range node.Rhs {
				visit(node.Lhs[i], value)
			}
		case *ast.ValueSpec:
			for i, value := range node.Values {
				visit(node.Names[i], value)
			}
		case *ast.KeyValueExpr:
			_, isFunction := node.Value.(*ast.FuncLit) // a task goes by the function that it is in
			if key, ok := node.Key.(*ast.Ident); ok && !isFunction {
				visit(key, node.Value)
			}
		}
	}
}

func isFromSync(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync"
}

// syncParts finds the values of package sync in a value of type t, or in its own fields.
func (f *function) syncParts(t types.Type) (fields []int, isItself bool) {
	if isFromSync(t) {
		return nil, true
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for i := range s.NumFields() {
			if isFromSync(s.Field(i).Type()) && isMain(s.Field(i).Pkg()) {
				fields = append(fields, i)
			}
		}
	}
	return fields, false
}

// nameObjects tells a run the name of the channel that v is, or of the locks and the like that it points at.
func (f *function) nameObjects(v ssa.Value) {
	if isConstant(v) || f.record.Wrapper || f.Position(f.at).Line == 0 {
		return
	}
	var fields []int
	isItself := is[*types.Chan](v.Type())
	if is[*types.Pointer](v.Type()) && f.local(v) == nil {
		fields, isItself = f.syncParts(pointee(v.Type()))
	}
	if !isItself && fields == nil || f.nameOf(v) == "" {
		return
	}
	var parts []probe.Part
	if isItself {
		parts = append(parts, probe.Part{Name: f.nameOf(v)})
	}
	for _, i := range fields {
		t := pointee(v.Type())
		parts = append(parts, probe.Part{Offset: forge.FieldOffset(f.layoutOf(t), i), Name: withField(f.nameOf(v), t.Underlying().(*types.Struct).Field(i))})
	}
	f.emitProbe(func() any { return probe.Name(parts...) }, f.argument(v))
}

// nameArguments names what a call is given. The first name stays, and so it is that of the outermost caller.
func (f *function) nameArguments(call *ssa.CallCommon) {
	for _, arg := range call.Args {
		f.nameObjects(arg)
	}
}
