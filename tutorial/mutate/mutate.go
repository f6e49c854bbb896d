// Package mutate tests an exercise's check, by making small mistakes in its
// solutions. A mutant that still passes shows a gap in the check, unless it is
// as right as the solution was.
package mutate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/tutorial/folder"
)

// A Mutant is a program with one change. It need not compile.
type Mutant struct {
	// Name says what was changed, by quoting it, so that it outlives edits elsewhere.
	Name   string
	Line   int
	Source string
}

// Of returns the mutants of a program. They change the functions above its main.
func Of(program string) ([]Mutant, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", program, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	m := &mutator{source: program, file: files.File(file.Pos()), uses: map[string]int{}}
	for _, decl := range file.Decls {
		if decl == ast.Decl(folder.Main(file)) {
			break
		}
		ast.PreorderStack(decl, nil, func(node ast.Node, parents []ast.Node) bool {
			m.visit(node, parents)
			return true
		})
	}
	return m.mutants, nil
}

type mutator struct {
	source  string
	file    *token.File
	mutants []Mutant
	uses    map[string]int // of each name
}

func (m *mutator) visit(node ast.Node, parents []ast.Node) {
	switch node := node.(type) {
	case *ast.BlockStmt:
		m.dropAndSwap(node.List)
	case *ast.CaseClause:
		m.dropAndSwap(node.Body)
	case *ast.CommClause:
		m.dropAndSwap(node.Body)
	case *ast.BinaryExpr:
		m.flip(node)
	case *ast.BasicLit:
		if node.Kind == token.INT {
			m.offByOne(node, parents[len(parents)-1])
		}
	case *ast.RangeStmt:
		m.skipOne(node)
	case *ast.ReturnStmt:
		m.dropError(node, parents)
	case *ast.CallExpr:
		if types.ExprString(node.Fun) == "len" {
			m.offByOne(node, parents[len(parents)-1])
		}
		m.exchangeAwaitAndSpawn(node)
	}
}

func (m *mutator) dropAndSwap(list []ast.Stmt) {
	for i, statement := range list {
		m.add(statement, statement, "", "drop %s", m.quote(statement))
		if i > 0 && isOrdered(list[i-1]) && isOrdered(statement) {
			first := list[i-1]
			m.add(first, statement, m.text(statement)+"\n"+m.text(first), "swap %s and %s", m.quote(first), m.quote(statement))
		}
	}
}

// isOrdered reports whether a statement is a step in a sequence. A case is not,
// and neither is a declaration that computes nothing.
func isOrdered(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	case *ast.DeclStmt:
		return slices.ContainsFunc(statement.Decl.(*ast.GenDecl).Specs, func(spec ast.Spec) bool {
			variable, ok := spec.(*ast.ValueSpec)
			return ok && len(variable.Values) > 0
		})
	}
	return true
}

// flips has the opposite of each comparison, and then the one that is off by one.
var flips = map[token.Token][]token.Token{
	token.EQL: {token.NEQ}, token.NEQ: {token.EQL},
	token.LSS: {token.GEQ, token.LEQ}, token.LEQ: {token.GTR, token.LSS},
	token.GTR: {token.LEQ, token.GEQ}, token.GEQ: {token.LSS, token.GTR},
	token.LAND: {token.LOR}, token.LOR: {token.LAND},
}

func (m *mutator) flip(e *ast.BinaryExpr) {
	for _, op := range flips[e.Op] {
		m.add(e, e, fmt.Sprintf("(%s) %s (%s)", m.text(e.X), op, m.text(e.Y)), "%s for %s in %s", op, e.Op, m.quote(e))
	}
}

func (m *mutator) offByOne(number ast.Expr, parent ast.Node) {
	for _, change := range []string{"+1", "-1"} {
		m.add(number, number, "("+m.text(number)+change+")", "%s%s in %s", m.text(number), change, m.quote(parent))
	}
}

// skipOne tries the forms for a count and for a slice: at most one of them compiles.
func (m *mutator) skipOne(loop *ast.RangeStmt) {
	if _, isNumber := loop.X.(*ast.BasicLit); isNumber {
		return // offByOne sees to it
	}
	for _, change := range []string{"-1", "+1", "[1:]"} {
		m.add(loop.X, loop.X, "("+m.text(loop.X)+")"+change, "range %s%s in %s", m.text(loop.X), change, m.quote(loop))
	}
}

// dropError makes a function that returns an error return nil, after the same work.
func (m *mutator) dropError(ret *ast.ReturnStmt, parents []ast.Node) {
	results := resultTypes(parents)
	last := len(results) - 1
	if last < 0 || types.ExprString(results[last]) != "error" || len(ret.Results) == 0 || types.ExprString(ret.Results[len(ret.Results)-1]) == "nil" {
		return
	}
	var parameters, resultTexts, values []string
	for i, result := range results {
		parameters = append(parameters, fmt.Sprintf("r%d %s", i, m.text(result)))
		resultTexts = append(resultTexts, m.text(result))
		values = append(values, fmt.Sprint("r", i))
	}
	values[last] = "nil"
	arguments := m.source[m.file.Offset(ret.Results[0].Pos()):m.file.Offset(ret.End())]
	dropper := fmt.Sprintf("func(%s) (%s) { return %s }", strings.Join(parameters, ", "), strings.Join(resultTexts, ", "), strings.Join(values, ", "))
	m.add(ret, ret, "return "+dropper+"("+arguments+")", "drop the error of %s", m.quote(ret))
}

// resultTypes returns those of the innermost function among parents.
func resultTypes(parents []ast.Node) (results []ast.Expr) {
	var signature *ast.FuncType
	for _, parent := range parents {
		switch f := parent.(type) {
		case *ast.FuncDecl:
			signature = f.Type
		case *ast.FuncLit:
			signature = f.Type
		}
	}
	if signature.Results != nil {
		for _, field := range signature.Results.List {
			results = append(results, slices.Repeat([]ast.Expr{field.Type}, max(len(field.Names), 1))...)
		}
	}
	return results
}

// exchangeAwaitAndSpawn keeps the call's type: an await that only spawns returns
// no error, and a spawn that waits for the end still returns its task.
func (m *mutator) exchangeAwaitAndSpawn(call *ast.CallExpr) {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	switch task, first := m.text(method.X), m.text(call.Args[0]); {
	case method.Sel.Name == "Await" && len(call.Args) == 1:
		m.add(call, call, fmt.Sprintf("func() error { %s.Spawn(%s); return nil }()", task, first), "Spawn for Await in %s", m.quote(call))
	case method.Sel.Name == "Spawn":
		m.add(call, call, fmt.Sprintf(spawnAndWait, m.text(call), task), "Await for Spawn in %s", m.quote(call))
	}
}

const spawnAndWait = "func() *loop.Task { spawned := %s; _ = %s.Await(loop.Wait(loop.AllDone, spawned)); return spawned }()"

// add makes the mutant that has replacement in place of the nodes from first to last.
func (m *mutator) add(first, last ast.Node, replacement, format string, args ...any) {
	name := fmt.Sprintf(format, args...)
	if m.uses[name]++; m.uses[name] > 1 {
		name += fmt.Sprintf(" #%d", m.uses[name])
	}
	source := m.source[:m.file.Offset(first.Pos())] + replacement + m.source[m.file.Offset(last.End()):]
	m.mutants = append(m.mutants, Mutant{Name: name, Line: m.file.Line(first.Pos()), Source: source})
}

func (m *mutator) text(node ast.Node) string {
	return m.source[m.file.Offset(node.Pos()):m.file.Offset(node.End())]
}

// quote returns a node's first line in backquotes.
func (m *mutator) quote(node ast.Node) string {
	line, _, _ := strings.Cut(m.text(node), "\n")
	return "`" + strings.TrimRight(line, " {\r") + "`"
}
