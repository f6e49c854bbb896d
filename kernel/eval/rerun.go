package eval

// Declaring a variable again overwrites it, which is wrong for a lock that a goroutine
// holds, a WaitGroup that one will mark done, or a channel that one will close. Such
// goroutines are left behind: the variables that they use move to new memory as they
// are declared again, and the goroutines keep the old, as if in a program of their own.

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/rt"
)

// A run is a cell that has run, and whose goroutines may live on.
type run struct {
	scope      *rt.Scope
	name       string
	mentions   []string // the keys of the declarations that it names or makes
	statements ast.Node // or nil
	leftBehind bool
}

// beginRun records the cell's run, and forgets those whose goroutines have ended.
func (c *compilation) beginRun(scope *rt.Scope) {
	r := &run{scope: scope, name: c.origin.name}
	if c.statements != nil {
		r.statements = c.entry().Body
	}
	for _, d := range c.checked.declarations {
		r.mentions = append(r.mentions, d.key)
	}
	for _, own := range c.variables {
		r.mentions, own.variable.run = append(r.mentions, own.key), r
	}
	c.session.runs = append(slices.DeleteFunc(c.session.runs, func(r *run) bool { return !r.scope.HasGoroutines() }), r)
}

// planMoves finds the variables that must move, and gives each its new memory.
func (c *compilation) planMoves() {
	again := slices.DeleteFunc(slices.Clone(c.variables), func(own ownVariable) bool { return own.variable.storage.Variable == nil })
	// A new program shares nothing with the goroutines of an old one.
	shared := slices.DeleteFunc(slices.Clone(again), func(own ownVariable) bool {
		return !c.origin.isProgram && !isSignal(own.object.Type()) && !synchronises(own.object.Type(), true, map[string]bool{})
	})
	for _, r := range c.session.runs {
		if len(again) == 0 || len(shared) == 0 && !r.leftBehind || !r.scope.HasGoroutines() {
			continue
		}
		reached, code := c.session.reachedFrom(r)
		if !r.leftBehind && !slices.ContainsFunc(shared, func(own ownVariable) bool {
			return reached[own.key] && (c.origin.isProgram || !isSignal(own.object.Type()) || actsOn(code, own.key))
		}) {
			continue
		}
		var kept []ownVariable
		for _, own := range again {
			if v := own.variable; reached[own.key] {
				if v.destination == nil {
					v.destination = v.storage.Allocate()
				}
				v.keepers, kept = append(v.keepers, r), append(kept, own)
			}
		}
		c.warnOfKeeper(r, kept)
	}
}

// warnOfKeeper speaks up unless the goroutines keep variables of their own cell,
// which is what anyone would expect.
func (c *compilation) warnOfKeeper(r *run, kept []ownVariable) {
	kept = slices.DeleteFunc(kept, func(own ownVariable) bool { return c.session.declared[own.key].variable.run == r })
	if len(kept) == 0 || r.leftBehind || c.origin.isProgram {
		return
	}
	var names []string
	for _, own := range kept {
		names = append(names, own.key)
	}
	at := kept[0].object.Pos()
	c.warnings = append(c.warnings, c.checked.pieceAt(at).problemAt(at, fmt.Sprintf(
		"a goroutine that %s started has not ended, and it will not see the new %s", r.name, strings.Join(names, " or "))))
}

// reachedFrom returns the keys of the declarations that a run's goroutines may use,
// and the code that they may be running.
func (s *Session) reachedFrom(r *run) (reached map[string]bool, code []ast.Node) {
	reached, code = map[string]bool{}, functionsIn(r.statements)
	followed := map[*run]bool{r: true}
	for queue := slices.Clone(r.mentions); len(queue) > 0; queue = queue[1:] {
		d := s.declared[queue[0]]
		if d == nil || reached[d.key] {
			continue
		}
		reached[d.key] = true
		queue = slices.AppendSeq(append(queue, d.uses...), maps.Keys(s.methods[d.key]))
		if f := d.function(); f != nil {
			code = append(code, f.Body)
		}
		// A pointer or a closure may lead to whatever the cell that made it could see.
		if v := d.variable; v != nil && v.mayRefer && v.run != nil && !followed[v.run] {
			followed[v.run], queue = true, append(queue, v.run.mentions...)
			code = append(code, functionsIn(v.run.statements)...)
		}
	}
	return reached, code
}

func functionsIn(statements ast.Node) (literals []ast.Node) {
	if statements != nil {
		for node := range ast.Preorder(statements) {
			if _, ok := node.(*ast.FuncLit); ok {
				literals = append(literals, node)
			}
		}
	}
	return literals
}

// isSignal reports whether t is a channel, or what cancels a context.
func isSignal(t types.Type) bool {
	_, isChannel := t.Underlying().(*types.Chan)
	return isChannel || strings.HasPrefix(types.Unalias(t).String(), "context.Cancel")
}

// actsOn reports whether code does more with a name than "case <-name:". A goroutine
// that only listens for a signal should hear the new one, or nothing could end it.
func actsOn(code []ast.Node, name string) (acts bool) {
	listens := map[ast.Node]bool{}
	for _, root := range code {
		for node := range ast.Preorder(root) {
			switch node := node.(type) {
			case *ast.CommClause:
				if receive, ok := node.Comm.(*ast.ExprStmt); ok {
					listens[ast.Unparen(receive.X).(*ast.UnaryExpr).X] = true
				}
			case *ast.Ident:
				acts = acts || node.Name == name && !listens[node]
			}
		}
	}
	return acts
}

// synchronises reports whether a value of type t leads to a channel, or to a type of
// package sync. A library's private fields count only if they are in the value itself.
func synchronises(t types.Type, inValue bool, seen map[string]bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if pkg := named.Obj().Pkg(); pkg != nil && pkg.Path() == "sync" {
			return true
		}
		key := fmt.Sprint(named, inValue)
		if seen[key] {
			return false
		}
		seen[key] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Chan:
		return true
	case *types.Array:
		return synchronises(t.Elem(), inValue, seen)
	case interface{ Elem() types.Type }:
		return synchronises(t.Elem(), false, seen)
	case *types.Struct:
		for field := range t.Fields() {
			if (inValue || field.Exported() || field.Pkg().Path() == "main") && synchronises(field.Type(), inValue, seen) {
				return true
			}
		}
	}
	return false
}

// move carries out what planMoves has planned for v, if anything.
func (v *variable) move() {
	if v.destination == nil {
		return
	}
	var scopes []*rt.Scope
	for _, r := range v.keepers {
		r.leftBehind, scopes = true, append(scopes, r.scope)
	}
	v.storage.Move(v.destination, scopes)
	v.destination, v.keepers = nil, nil
}
