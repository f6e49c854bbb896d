package vet

import (
	"go/ast"
	"go/token"
)

// holdsLoop warns of a wait for the clock on the loop's own goroutine.
func (c *checker) holdsLoop(n ast.Node, outer []ast.Node) {
	wait, length := c.clockWait(n, outer)
	if wait == nil {
		return
	}
	fn, around := c.runner(outer)
	if t, ok := c.taskParam(fn, loopPath); ok && c.runsOnTask(fn) {
		c.warn(n, "%s in a coroutine holds the whole loop, so no other task runs meanwhile: write %s.Await(loop.Sleep(%s))", quote(wait), t, quote(length))
	} else if self, ok := c.taskParam(fn, toyPath); ok {
		c.warn(n, "%s in a task holds the whole loop, so no other task runs meanwhile: write yield(toy.Sleep(%s, %s))", quote(wait), self, quote(length))
	} else if call, ok := parent(around).(*ast.CallExpr); ok && c.calls(call, loopPath, "CallSoon", "CallLater", "OnDone") {
		c.warn(n, "%s in a callback holds the whole loop, so no other task runs meanwhile: give what follows it to CallLater", quote(wait))
	}
}

// clockWait recognises time.Sleep(length) and the statement <-time.After(length).
func (c *checker) clockWait(n ast.Node, outer []ast.Node) (wait, length ast.Expr) {
	switch n := n.(type) {
	case *ast.CallExpr:
		if c.calls(n, "time", "Sleep") && len(n.Args) == 1 && !isGo(parent(outer), n) {
			return n, n.Args[0]
		}
	case *ast.ExprStmt:
		if clause, ok := parent(outer).(*ast.CommClause); ok && clause.Comm == n {
			return nil, nil // another case may be ready
		}
		if receive, ok := n.X.(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
			if call, ok := receive.X.(*ast.CallExpr); ok && c.calls(call, "time", "After") && len(call.Args) == 1 {
				return receive, call.Args[0]
			}
		}
	}
	return nil, nil
}
