// Package vet finds asynchronous code that compiles, but cannot be what its
// author meant. A learner believes every warning, so each check keeps to what is
// certain, and leaves the rest to the loop, which sees what really happens.
package vet

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A Warning is a likely mistake, and how to mend it.
type Warning struct {
	Pos     token.Pos
	Message string
}

// Check returns the warnings for node, in the order of the source. Node has
// been type-checked into info, which needs Types, Defs and Uses.
func Check(_ *token.FileSet, node ast.Node, info *types.Info) []Warning {
	c := &checker{info: info}
	ast.PreorderStack(node, nil, func(n ast.Node, outer []ast.Node) bool {
		c.neverAwaited(n, outer)
		c.holdsLoop(n, outer)
		return true
	})
	slices.SortStableFunc(c.warnings, func(a, b Warning) int { return cmp.Compare(a.Pos, b.Pos) })
	return c.warnings
}

type checker struct {
	info     *types.Info
	warnings []Warning
}

func (c *checker) warn(at ast.Node, format string, args ...any) {
	c.warnings = append(c.warnings, Warning{at.Pos(), phrase.Say(format, args...)})
}

// quote returns e as the user wrote it, or a long call with its arguments left out.
func quote(e ast.Expr) string {
	const longest = 40
	text := types.ExprString(e)
	call, isCall := ast.Unparen(e).(*ast.CallExpr)
	if !isCall || len(text) <= longest && !containsFuncLit(e) {
		return text
	}
	return types.ExprString(call.Fun) + "(...)"
}

func containsFuncLit(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, found := n.(*ast.FuncLit); found {
			return true
		}
	}
	return false
}
