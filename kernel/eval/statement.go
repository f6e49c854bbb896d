package eval

// A cell's statements are checked as the body of a function, so := means what it
// does in Go, and "x := x + 1" reads the old x. Then they are rewritten:
//
//	x := x + 1        x := x + 1; X = x; define()
//	f(x)              show(f(X))
//
// X is the variable that lives on, and define makes it the meaning of the name.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func lastExpression(entry *ast.FuncDecl) *ast.ExprStmt {
	for _, stmt := range slices.Backward(entry.Body.List) {
		if _, empty := stmt.(*ast.EmptyStmt); !empty {
			last, _ := stmt.(*ast.ExprStmt)
			return last
		}
	}
	return nil
}

// shownExpression is the last, unless that is a call or a receive in the body of main, which drops their results.
func (c *change) shownExpression() *ast.ExprStmt {
	last := lastExpression(c.entry())
	if last == nil || !c.origin.isInMain(c.statements.offsetOf(last.Pos())) {
		return last
	}
	call, isCall := ast.Unparen(last.X).(*ast.CallExpr)
	if isCall {
		callee := c.checked.info.Types[call.Fun]
		isCall = !callee.IsType() && !callee.IsBuiltin()
	}
	if receive, ok := ast.Unparen(last.X).(*ast.UnaryExpr); isCall || ok && receive.Op == token.ARROW {
		return nil
	}
	return last
}

// assignLastExpression has it checked as "_ = x", so that constants get their types.
func assignLastExpression(entry *ast.FuncDecl) (undo func()) {
	last := lastExpression(entry)
	if last == nil {
		return func() {}
	} else if _, call := ast.Unparen(last.X).(*ast.CallExpr); call {
		return func() {}
	}
	stmt := &entry.Body.List[slices.Index(entry.Body.List, ast.Stmt(last))]
	*stmt = &ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: last.Pos(), Name: "_"}}, TokPos: last.Pos(), Tok: token.ASSIGN, Rhs: []ast.Expr{last.X}}
	return func() { *stmt = last }
}

// variablesOf returns the variables that a top-level statement defines.
func (c *change) variablesOf(stmt ast.Stmt) (defined []*types.Var) {
	for _, name := range definedBy(stmt) {
		if v, ok := c.checked.info.Defs[name].(*types.Var); ok && name.Name != "_" && !c.staysInMain(v) {
			defined = append(defined, v)
		}
	}
	return defined
}

// anticipateVariables declares a statement's variable ahead of time if the cell's
// functions use it. It reports whether there was one.
func (c *change) anticipateVariables() (found bool) {
	if c.statements == nil || len(c.pieces) == 0 {
		return false
	}
	wanted, readsOld := c.packageLevelNames(c.pieces...), c.packageLevelNames(c.statements)
	for _, stmt := range c.entry().Body.List {
		for _, v := range c.variablesOf(stmt) {
			if _, declared := c.fresh[v.Name()]; declared || !wanted[v.Name()] || readsOld[v.Name()] || strings.Contains(v.Type().String(), "invalid type") {
				continue
			}
			d, old := c.newVariable(v.Name(), v.Type()), c.lookup(v.Name())
			if old == nil || old.variable == nil || old.variable.storage != d.variable.storage {
				c.fresh[d.key], c.temporary, found = d, append(c.temporary, d.piece), true
			}
		}
	}
	return found
}

// packageLevelNames returns the names in pieces that are not local.
func (c *change) packageLevelNames(pieces ...*piece) map[string]bool {
	names := map[string]bool{}
	for _, p := range pieces {
		identifiers(p.declaration(), func(name *ast.Ident) {
			used := c.checked.info.Uses[name]
			if _, defines := c.checked.info.Defs[name]; !defines && (used == nil || keyOf(used) != "" || used.Parent() == types.Universe) {
				names[name.Name] = true
			}
		})
	}
	return names
}

// A rewriting turns checked statements into those that run.
type rewriting struct {
	*compilation
	info      *types.Info
	synthetic *types.Package // of the variables that live on, and of the hooks
	hoisted   map[types.Object]*types.Var
}

func (c *compilation) rewriteStatements() {
	r := &rewriting{c, c.checked.info, types.NewPackage("main", "main"), map[types.Object]*types.Var{}}
	body, last := c.entry().Body, c.shownExpression()
	callsMain := false
	var rewritten []ast.Stmt
	steps := slices.SortedFunc(slices.Values(c.origin.steps), func(a, b step) int { return a.offset - b.offset })
	takeSteps := func(upTo int) {
		for ; len(steps) > 0 && steps[0].offset <= upTo; steps = steps[1:] {
			run := steps[0].run
			rewritten = append(rewritten, r.call(r.hook("command", func(...any) { run() }), token.NoPos))
		}
	}
	for _, stmt := range ungrouped(body.List...) {
		takeSteps(c.statements.offsetOf(stmt.Pos()))
		for node := range ast.Preorder(stmt) {
			if name, ok := node.(*ast.Ident); ok {
				callsMain = callsMain || keyOf(r.info.Uses[name]) == "main"
				if global := r.hoisted[r.info.Uses[name]]; global != nil {
					r.info.Uses[name] = global
				}
			}
		}
		if expression, ok := stmt.(*ast.ExprStmt); ok && expression == last {
			stmt = r.showing(last)
		}
		rewritten = append(append(rewritten, stmt), r.hoist(stmt)...)
	}
	takeSteps(len(c.origin.text))
	if c.origin.scheduling != nil {
		rewritten = append(rewritten, r.handingOver(r.info.Defs[c.fresh["main"].name]))
	} else if c.origin.isProgram && !callsMain {
		rewritten = append(rewritten, r.call(r.info.Defs[c.fresh["main"].name], token.NoPos))
	}
	body.List = rewritten
}

// ungrouped makes each line of a var group a statement. A variable moves out after its
// statement, and the next line may already take its address.
func ungrouped(stmts ...ast.Stmt) (all []ast.Stmt) {
	for _, stmt := range stmts {
		parts := []ast.Stmt{stmt}
		switch stmt := stmt.(type) {
		case *ast.LabeledStmt:
			parts = ungrouped(stmt.Stmt)
			stmt.Stmt, parts[0] = parts[0], stmt
		case *ast.DeclStmt:
			if group := stmt.Decl.(*ast.GenDecl); group.Tok == token.VAR && len(group.Specs) > 1 {
				parts = nil
				for _, spec := range group.Specs {
					parts = append(parts, &ast.DeclStmt{Decl: &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}})
				}
			}
		}
		all = append(all, parts...)
	}
	return all
}

// hoist returns the statements that make the variables of stmt live on.
func (r *rewriting) hoist(stmt ast.Stmt) (after []ast.Stmt) {
	var defined []*declaration
	for _, local := range r.variablesOf(stmt) {
		d := r.newVariable(local.Name(), local.Type())
		if slices.Contains(d.variable.mentions, d.key) {
			r.warnings = append(r.warnings, r.statements.problemAt(local.Pos(),
				fmt.Sprintf("the variable %s has the name of its own type, so it ends with this cell. Rename it to keep it", d.key)))
			continue
		}
		r.noteInitial(d.variable, local, r.statements, stmt)
		global := types.NewVar(local.Pos(), r.synthetic, local.Name(), local.Type())
		r.synthetic.Scope().Insert(global)
		r.hoisted[local], r.globals[global], defined = global, d, append(defined, d)
		r.variables = append(r.variables, ownVariable{d, local})
		after = append(after, &ast.AssignStmt{Lhs: []ast.Expr{r.name(global)}, Tok: token.ASSIGN, Rhs: []ast.Expr{r.name(local)}})
	}
	if defined == nil {
		return nil
	}
	return append(after, r.call(r.hook("define", func(...any) { r.define(defined) }), token.NoPos))
}

func (r *rewriting) name(obj types.Object) *ast.Ident {
	name := ast.NewIdent(obj.Name())
	r.info.Uses[name] = obj
	return name
}

// hook makes a native function that the statements can call.
func (r *rewriting) hook(name string, native func(...any)) *types.Func {
	values := types.NewParam(token.NoPos, nil, "values", types.NewSlice(types.Universe.Lookup("any").Type()))
	hook := types.NewFunc(token.NoPos, r.synthetic, fmt.Sprint(name, "·", len(r.source.Hooks)), types.NewSignatureType(nil, nil, nil, types.NewTuple(values), nil, true))
	r.synthetic.Scope().Insert(hook)
	r.source.Hooks[hook.Name()] = native
	return hook
}

func (r *rewriting) call(function types.Object, pos token.Pos, args ...ast.Expr) ast.Stmt {
	call := &ast.CallExpr{Fun: r.name(function), Lparen: pos, Args: args}
	r.info.Types[call] = types.TypeAndValue{Type: types.NewTuple()}
	return &ast.ExprStmt{X: call}
}

// define is called by the running cell once it has assigned new variables.
func (c *compilation) define(variables []*declaration) {
	s := c.session
	next, disturbs := s.newChange(c.origin), false
	for _, d := range variables {
		d.variable.move()
		d.variable.storeEmbedded()
		delete(c.anticipated, d.key)
		old := s.declared[d.key]
		if old == d {
			continue // a goto has come round again
		}
		next.addVariable(d)
		unchanged := old != nil && old.stale == "" && old.fingerprint == d.variableFingerprint()
		disturbs = disturbs || !unchanged && len(s.users[d.key]) > 0
	}
	if disturbs {
		next.refresh()
	} else {
		next.commit(nil)
	}
}

func (d *declaration) variableFingerprint() string {
	return d.kind.noun() + " " + d.variable.fingerprint
}

// refresh commits a change that has no code of its own, and so cannot be refused.
func (c *change) refresh() {
	if problems := c.settle(); problems != nil {
		panic(problems[0].headline())
	}
	code, failure := c.newCompilation().lower()
	if failure != nil {
		panic(failure.Message)
	}
	c.commit(code)
}
