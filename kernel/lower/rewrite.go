package lower

// A few expressions are swapped for others while go/ssa looks, and then swapped back.
//
//	for i := range *p    for i := range 3    where p is a *[3]int, and may be nil
//
// Go does not evaluate an array of which only the length is needed, and go/ssa does.
// A long literal is swapped too: see literal.go.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"
)

// rewrite swaps the expressions, and returns the function that swaps them back.
func (b *build) rewrite() (undo func()) {
	standIns := map[ast.Expr]ast.Expr{}
	var changed []ast.Decl
	for _, file := range b.Files {
		for _, decl := range file.Decls {
			before := len(standIns)
			if b.findStandIns(decl, !b.isGeneric(decl), standIns); len(standIns) > before {
				changed = append(changed, decl)
			}
		}
	}
	for original, standIn := range standIns {
		b.originals[standIn] = original
	}
	b.swap(changed, standIns)
	return func() { b.swap(changed, b.originals) }
}

func (b *build) isGeneric(decl ast.Decl) bool {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok || b.Info.Defs[fn.Name] == nil {
		return false
	}
	signature := b.Info.Defs[fn.Name].(*types.Func).Signature()
	return signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0
}

func (b *build) findStandIns(root ast.Node, withLiterals bool, standIns map[ast.Expr]ast.Expr) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.RangeStmt:
			if length, ok := b.lengthAlone(node); ok {
				standIns[node.X] = &ast.BasicLit{ValuePos: node.X.Pos(), Kind: token.INT}
				b.Info.Types[standIns[node.X]] = types.TypeAndValue{Type: types.Typ[types.Int], Value: constant.MakeInt64(length)}
			}
		case ast.Expr:
			if standIns[node] != nil {
				return false
			}
			if withLiterals && b.isLongLiteral(node) {
				standIns[node] = b.literalCall(node)
				return false
			}
		}
		return true
	})
}

// lengthAlone returns the length of a range's array, if nothing else of it is evaluated.
func (b *build) lengthAlone(stmt *ast.RangeStmt) (length int64, ok bool) {
	t := b.Info.TypeOf(stmt.X)
	if is[*types.Pointer](t) {
		t = pointee(t)
	}
	array, isArray := t.Underlying().(*types.Array)
	if !isArray || stmt.Value != nil || b.callsOrReceives(stmt.X) {
		return 0, false
	}
	return array.Len(), true
}

func (b *build) callsOrReceives(e ast.Expr) (found bool) {
	ast.Inspect(e, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			found = found || !b.Info.Types[node.Fun].IsType() && b.Info.Types[node].Value == nil
		case *ast.UnaryExpr:
			found = found || node.Op == token.ARROW
		}
		return !found
	})
	return found
}

func (b *build) swap(decls []ast.Decl, with map[ast.Expr]ast.Expr) {
	for _, initializer := range b.Info.InitOrder {
		if other := with[initializer.Rhs]; other != nil {
			initializer.Rhs = other
		}
	}
	for _, decl := range decls {
		astutil.Apply(decl, func(c *astutil.Cursor) bool {
			e, _ := c.Node().(ast.Expr)
			if with[e] != nil {
				c.Replace(with[e])
			}
			return with[e] == nil
		}, nil)
	}
}

// inspect is ast.Inspect of the syntax as it was written.
func (b *build) inspect(root ast.Node, visit func(ast.Node)) {
	for node := range ast.Preorder(root) {
		if e, _ := node.(ast.Expr); b.originals[e] != nil {
			b.inspect(b.originals[e], visit)
		}
		visit(node)
	}
}
