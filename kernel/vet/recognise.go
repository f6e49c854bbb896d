package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

const (
	loopPath = "github.com/loopbook/loopbook/loop"
	toyPath  = loopPath + "/toy"
)

// isTask reports whether t is the *Task of the package at path.
func isTask(t types.Type, path string) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	if !ok {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	return ok && declares(named.Obj(), path, "Task")
}

// declares reports whether obj belongs to the package at path, under one of
// these names if any is given.
func declares(obj types.Object, path string, names ...string) bool {
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == path &&
		(len(names) == 0 || slices.Contains(names, obj.Name()))
}

func (c *checker) calls(call *ast.CallExpr, path string, names ...string) bool {
	return declares(typeutil.Callee(c.info, call), path, names...)
}

func signatureOf(t types.Type) *types.Signature {
	if t == nil {
		return nil
	}
	sig, _ := t.Underlying().(*types.Signature)
	return sig
}

// coroutineResults returns 1 for the shape of a Coro, 2 for that of an Async,
// and 0 for any other type.
func coroutineResults(t types.Type) int {
	sig := signatureOf(t)
	if sig == nil || sig.Params().Len() != 1 || !isTask(sig.Params().At(0).Type(), loopPath) {
		return 0
	}
	if n := sig.Results().Len(); n <= 2 && endsInError(sig) {
		return n
	}
	return 0
}

func endsInError(sig *types.Signature) bool {
	n := sig.Results().Len()
	return n > 0 && types.Identical(sig.Results().At(n-1).Type(), types.Universe.Lookup("error").Type())
}

// taskParam returns the name by which function fn knows its task, if it takes
// the *Task of the package at path.
func (c *checker) taskParam(fn ast.Node, path string) (name string, found bool) {
	var header *ast.FuncType
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		header = fn.Type
	case *ast.FuncLit:
		header = fn.Type
	default:
		return "", false
	}
	for _, field := range header.Params.List {
		if isTask(c.info.TypeOf(field.Type), path) {
			if len(field.Names) == 0 || field.Names[0].Name == "_" {
				return "t", true
			}
			return field.Names[0].Name, true
		}
	}
	return "", false
}

// runner returns the innermost function among the outer nodes, and the nodes
// around that. A literal that is called or deferred on the spot counts as part
// of the function around it.
func (c *checker) runner(outer []ast.Node) (fn ast.Node, around []ast.Node) {
	for i, n := range slices.Backward(outer) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return n, outer[:i]
		case *ast.FuncLit:
			call, isCall := parent(outer[:i]).(*ast.CallExpr)
			onTheSpot := isCall && call.Fun == n
			if onTheSpot && isGo(parent(outer[:i-1]), call) {
				return nil, nil // a goroutine, whatever its parameters
			}
			if _, hasTask := c.taskParam(n, loopPath); hasTask || !onTheSpot {
				return n, outer[:i]
			}
		}
	}
	return nil, nil
}

func parent(outer []ast.Node) ast.Node {
	if len(outer) == 0 {
		return nil
	}
	return outer[len(outer)-1]
}

func isGo(stmt ast.Node, call *ast.CallExpr) bool {
	g, ok := stmt.(*ast.GoStmt)
	return ok && g.Call == call
}

// runsOnTask tells a coroutine from a function that is merely handed a task,
// such as one that cancels it from a goroutine: a coroutine returns an
// error, or uses its task to await or spawn.
func (c *checker) runsOnTask(fn ast.Node) bool {
	var t types.Type
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		t = c.info.TypeOf(fn.Name)
	case *ast.FuncLit:
		t = c.info.TypeOf(fn)
	}
	if sig := signatureOf(t); sig != nil && endsInError(sig) {
		return true
	}
	for n := range ast.Preorder(fn) {
		if call, ok := n.(*ast.CallExpr); ok && c.calls(call, loopPath, "Await", "Spawn", "Start") {
			return true
		}
	}
	return false
}
