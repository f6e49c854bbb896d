package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// DroppedAwait returns the call in stmt that awaits and whose error, its last
// result, stmt does not read; or else nil. That is no mistake until the error is
// a cancellation, so it is for the evaluator to watch at run time.
//
// It finds t.Await(c) and ping(t) as statements, and v, _ := loop.Await(t, a).
// Assigning every result to _ says that the error is not wanted.
func DroppedAwait(stmt ast.Stmt, info *types.Info) *ast.CallExpr {
	var e ast.Expr
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		e = stmt.X
	case *ast.AssignStmt:
		if len(stmt.Rhs) == 1 && isBlank(stmt.Lhs[len(stmt.Lhs)-1]) && !isBlank(stmt.Lhs[0]) {
			e = stmt.Rhs[0]
		}
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return nil
	}
	sig := signatureOf(info.TypeOf(call.Fun))
	if sig == nil || !endsInError(sig) {
		return nil
	}
	c := &checker{info: info}
	takesTask := slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(p *types.Var) bool {
		return isTask(p.Type(), loopPath)
	})
	if takesTask || c.calls(call, loopPath, "Await") {
		return call
	}
	return nil
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}
