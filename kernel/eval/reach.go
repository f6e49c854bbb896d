package eval

// A compiled cell is a program of its own. It takes along the declarations that it
// reaches. A variable's value stays behind: one whose declaration can safely be run
// again starts from that, with a warning, and any other is refused.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A use is a declaration, and the first place that was found to need it.
type use struct {
	*declaration
	at problem
}

// reach returns the declarations that nodes lead to. Unlike a check's, these are no
// more than they need. It follows all bodies only in a change that is for the compiler.
func (c *change) reach(nodes ...ast.Node) (uses []use) {
	seen := map[string]bool{}
	var add func(key string, at problem)
	add = func(key string, at problem) {
		d := c.lookup(key)
		if d == nil || seen[key] {
			return
		}
		seen[key], uses = true, append(uses, use{d, at})
		if d.variable == nil && c.meaningOf(d).stale == "" {
			nodes = append(nodes, d.spec())
		}
		for _, method := range slices.Sorted(maps.Keys(c.session.methods[key])) { // an interface may call any
			add(method, at)
		}
	}
	for next := 0; next < len(nodes); next++ {
		p := c.checked.pieceAt(nodes[next].End() - 1)
		for node := range ast.Preorder(nodes[next]) {
			if name, ok := node.(*ast.Ident); ok && keyOf(c.checked.info.Uses[name]) != "" {
				add(keyOf(c.checked.info.Uses[name]), p.problemAt(name.Pos(), ""))
			}
		}
	}
	return uses
}

// settleForCompiler checks the cell as a program of its own, and returns all that is in that.
func (c *change) settleForCompiler() (all []*declaration, restarted []use, problems []problem) {
	c.forCompiler, c.unabridged = true, true
	if problems = c.parse(); problems != nil {
		return nil, nil, problems
	}
	for again := true; again && problems == nil; {
		if problems = c.settle(); problems != nil {
			break
		}
		var roots []ast.Node
		for _, p := range c.ownPieces() {
			roots = append(roots, p.declaration())
		}
		all, again = c.freshDeclarations(), false
		for _, u := range c.reach(roots...) {
			switch stale := c.meaningOf(u.declaration).stale; {
			case stale != "":
				u.at.message = stale
			case c.fresh[u.key] == u.declaration || u.variable != nil && c.definesBeforeUse(u.declaration):
			case u.variable == nil:
				all = append(all, u.declaration)
			case u.variable.initial != nil:
				c.declareAgain(u.variable.initial)
				restarted, again = append(restarted, u), true
			default:
				u.at.message = fmt.Sprintf("%s is a variable of %s, and its value does not cross over to the compiler\n"+
					"\tDeclare it again in this cell, or make it a constant or a function", u.key, u.origin.name)
			}
			if u.at.message != "" {
				problems = append(problems, u.at)
			}
		}
	}
	return all, restarted, problems
}

func (c *change) freshDeclarations() (all []*declaration) {
	for _, key := range slices.Sorted(maps.Keys(c.fresh)) {
		if c.fresh[key] != nil {
			all = append(all, c.fresh[key])
		}
	}
	return all
}

// definesBeforeUse reports whether the cell's statements give an old variable a value of their own in time.
func (c *change) definesBeforeUse(d *declaration) bool {
	if c.statements == nil {
		return false
	}
	var earlier []ast.Node
	for _, p := range c.pieces {
		if f, isFunction := p.declaration().(*ast.FuncDecl); !isFunction || f.Name.Name == "init" {
			earlier = append(earlier, p.declaration())
		}
	}
	for _, stmt := range c.entry().Body.List {
		earlier = append(earlier, stmt)
		if slices.ContainsFunc(c.lastingVariablesOf(stmt), func(v *types.Var) bool {
			return v.Name() == d.key && lower.Fingerprint(v.Type()) == d.variable.fingerprint
		}) {
			return !slices.ContainsFunc(c.reach(earlier...), func(u use) bool { return u.declaration == d })
		}
	}
	return false
}

// declareAgain makes a variable's first declaration one of the cell's own.
func (c *change) declareAgain(initial *piece) {
	p := *initial
	p.parse("", "") // its parts have parsed before
	c.pieces, c.temporary = append(c.pieces, &p), append(c.temporary, &p)
	for _, d := range declarationsIn(&p) {
		c.fresh[d.key] = d
	}
}

func warnOfRestarts(restarted []use) {
	for _, u := range restarted {
		rt.Warn(fmt.Sprintf("the current value of %s does not cross over to the compiler, nor does a new one come back. It starts again from its declaration:\n%s",
			u.key, rt.Trace{{Position: u.variable.declaredAt}}))
	}
}

// noteInitial keeps the declaration of v, if running that again has no effect but to set v.
func (c *change) noteInitial(v *variable, obj types.Object, p *piece, within ast.Node) {
	text := func(node ast.Node) string { return p.origin.text[p.offsetOf(node.Pos()):p.offsetOf(node.End())] }
	declare := func(i, names int, t ast.Expr, values []ast.Expr) {
		source := "var " + obj.Name()
		if t != nil {
			source += " " + text(t)
		}
		if values != nil {
			if len(values) != names || !c.isRepeatable(values[i]) {
				return
			}
			source += " = " + text(values[i])
		}
		v.declaredAt = p.position(obj.Pos())
		v.initial = &piece{origin: newOrigin(p.origin.name, source, v.declaredAt.Line), text: source, imports: p.imports}
	}
	ast.Inspect(within, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			if i := slices.IndexFunc(node.Names, func(name *ast.Ident) bool { return name.Pos() == obj.Pos() }); i >= 0 {
				declare(i, len(node.Names), node.Type, node.Values)
			}
		case *ast.AssignStmt:
			if i := slices.IndexFunc(node.Lhs, func(name ast.Expr) bool { return name.Pos() == obj.Pos() }); i >= 0 {
				declare(i, len(node.Lhs), nil, node.Rhs)
			}
		}
		return node != nil && node.Pos() <= obj.Pos() && obj.Pos() < node.End()
	})
}

// isRepeatable reports whether e reads no variable of a cell, and calls nothing that could act.
func (c *change) isRepeatable(e ast.Expr) bool {
	info, repeatable := c.checked.info, true
	ast.Inspect(e, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			repeatable = repeatable && node.Op != token.ARROW
		case *ast.Ident:
			v, isVariable := info.Uses[node].(*types.Var)
			repeatable = repeatable && (!isVariable || v.IsField() || v.Pkg().Path() != "main")
		case *ast.CallExpr:
			callee := calleeOf(node, info)
			repeatable = repeatable && (info.Types[node.Fun].IsType() || info.Types[node.Fun].IsBuiltin() ||
				callee != nil && slices.Contains([]string{"errors.New", "fmt.Errorf", "regexp.MustCompile", "strings.Repeat"}, callee.FullName()))
		}
		return repeatable
	})
	return repeatable
}
