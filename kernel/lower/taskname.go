package lower

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// closureName is what a task that runs the literal is called: the variable that
// it, or the nearest literal around it, is assigned to, or else the function that it is in.
func (b *build) closureName(fn *ssa.Function) string {
	for literal := fn; literal.Parent() != nil && mayBeTraced(fn.Signature); literal = literal.Parent() {
		if name := b.variableOf(literal); name != "" {
			return name
		}
	}
	if name := taskName(outermost(fn).Object()); name != "main" && name != b.Entry {
		return name
	}
	return ""
}

// variableOf returns the variable that a literal is assigned to, or "".
func (b *build) variableOf(literal *ssa.Function) string {
	if b.literalVariables == nil {
		b.literalVariables = literalVariables(b.Files, b.Info)
	}
	return b.literalVariables[literal.Syntax()]
}

// mayBeTraced reports whether a function could be a coroutine or a callback.
func mayBeTraced(s *types.Signature) bool {
	if s.Params().Len() == 0 {
		return s.Results().Len() == 0
	}
	return types.TypeString(s.Params().At(0).Type(), (*types.Package).Name) == "*loop.Task"
}

// literalVariables finds the function literals that are assigned straight to a
// variable, perhaps by way of a conversion.
func literalVariables(files []*ast.File, info *types.Info) map[ast.Node]string {
	names := map[ast.Node]string{}
	note := func(target, value ast.Expr) {
		if call, ok := ast.Unparen(value).(*ast.CallExpr); ok && info.Types[call.Fun].IsType() {
			value = call.Args[0]
		}
		if variable, ok := target.(*ast.Ident); ok && variable.Name != "_" {
			if literal, ok := ast.Unparen(value).(*ast.FuncLit); ok {
				names[literal] = variable.Name
			}
		}
	}
	for _, file := range files {
		assignments(file, note)
	}
	return names
}
