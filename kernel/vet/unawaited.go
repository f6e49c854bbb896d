package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/loopbook/loopbook/internal/phrase"
)

// neverAwaited warns of a coroutine that is built and then lost. Assigning it
// to _ says that this is meant.
func (c *checker) neverAwaited(n ast.Node, outer []ast.Node) {
	switch n := n.(type) {
	case *ast.ExprStmt:
		c.lost(n.X, outer)
	case *ast.GoStmt:
		c.lost(n.Call, outer)
	case *ast.DeferStmt:
		c.lost(n.Call, outer)
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE && len(n.Lhs) == len(n.Rhs) {
			for i, name := range n.Lhs {
				c.kept(name, n.Rhs[i], outer)
			}
		}
	case *ast.ValueSpec:
		if len(n.Names) == len(n.Values) {
			for i, name := range n.Names {
				c.kept(name, n.Values[i], outer)
			}
		}
	}
}

// lost warns if e, whose value goes nowhere, builds a coroutine.
func (c *checker) lost(e ast.Expr, outer []ast.Node) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return
	}
	if c.calls(call, toyPath, "Sleep", "NewTask") {
		c.warn(call, "%s only builds a task, which never runs: yield it, or give it to PushTask", quote(call))
		return
	}
	results := coroutineResults(c.info.TypeOf(call))
	if results == 0 {
		return
	}
	fn, _ := c.runner(outer)
	t, inCoroutine := c.taskParam(fn, loopPath)
	mend := phrase.Text("await it in a coroutine, or give it to loop.Run")
	switch text := quote(call); {
	case inCoroutine && results == 1:
		mend = phrase.Say("write %s.Await(%s), or %[1]s.Spawn to run it meanwhile", t, text)
	case inCoroutine:
		mend = phrase.Say("write loop.Await(%s, %s), or loop.Start to run it meanwhile", t, text)
	case results == 2:
		mend = phrase.Text("give it to loop.Await in a coroutine")
	}
	c.warn(call, "%s builds a coroutine that is never awaited, so it does nothing: %s", quote(call), mend)
}

// kept warns if a coroutine's local variable takes a coroutine that nothing can
// run. Variables elsewhere may be a cell's own, for a later cell to use.
func (c *checker) kept(name, value ast.Expr, outer []ast.Node) {
	id, _ := name.(*ast.Ident)
	if id == nil || id.Name == "_" || c.info.Defs[id] == nil || coroutineResults(c.info.TypeOf(value)) == 0 {
		return
	}
	fn, _ := c.runner(outer)
	if _, inCoroutine := c.taskParam(fn, loopPath); inCoroutine && !c.mayRun(c.info.Defs[id], fn) {
		c.lost(value, outer)
	}
}

// mayRun reports whether fn does more with v than compare or print it, as
// somebody would who took the coroutine for its result.
func (c *checker) mayRun(v types.Object, fn ast.Node) (may bool) {
	ast.PreorderStack(fn, nil, func(n ast.Node, outer []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && c.info.Uses[id] == v {
			switch user := parent(outer).(type) {
			case *ast.BinaryExpr:
			case *ast.CallExpr:
				may = may || !c.calls(user, "fmt") && !c.calls(user, "log")
			default:
				may = true
			}
		}
		return !may
	})
	return may
}
