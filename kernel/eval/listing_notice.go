package eval

// These say where a program cannot do what its notebook does.

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// hiddenCalls are the methods that fmt, errors and the encoders look for as a program runs.
var hiddenCalls = strings.Fields("String GoString Format Error Unwrap Is As LogValue MarshalJSON UnmarshalJSON MarshalText UnmarshalText")

func (k *copying) noticeMethod(s *symbol) {
	switch name := s.String(); {
	case s.owner == nil || s.bodies != nil:
	case name != s.wanted:
		k.notice(s.cell, "the method %v.%s changes its signature, so it is called %s in the program, and satisfies no interface", s.owner, s.wanted, name)
	case s.owner.cell != s.cell && (slices.Contains(hiddenCalls, s.wanted) || k.soughtMethods[s.wanted]):
		k.notice(s.cell, "in the program, %v has its method %s from the start. An earlier cell may print otherwise, if it looked for that method", s.owner, name)
	}
}

// observe notes what a later cell may upset: the methods that code looks for as it runs, and goroutines.
func (k *copying) observe(node ast.Node) {
	var asserted []ast.Expr
	switch node := node.(type) {
	case *ast.TypeAssertExpr:
		asserted = []ast.Expr{node.Type}
	case *ast.CaseClause:
		asserted = node.List
	case *ast.GoStmt:
		k.spawner = k.change.origin
	case *ast.SelectorExpr:
		if node.Sel.Name == "Go" || node.Sel.Name == "AfterFunc" {
			k.spawner = k.change.origin
		}
	}
	for _, e := range asserted {
		if t := k.info.Types[e]; t.IsType() && types.IsInterface(t.Type) {
			for method := range t.Type.Underlying().(*types.Interface).Methods() {
				k.soughtMethods[method.Name()] = true
			}
		}
	}
}

func (k *copying) noticeRemovedMethods() {
	for _, key := range slices.Sorted(maps.Keys(k.change.fresh)) {
		if _, isMethod := receiverOf(key); isMethod && k.change.fresh[key] == nil {
			k.notice(k.change.origin, "the method %s ends here in the notebook, and the program may keep it", key)
		}
	}
}

// noticeSharing is for a variable that is declared again. In a notebook a goroutine may keep the old one.
func (k *copying) noticeSharing(s *symbol) {
	if k.earlierSpawner != nil && !s.isLocal && s.cell.index() <= k.earlierSpawner.index() {
		k.notice(k.change.origin, "%s is declared again. In the program it stays one variable, also for a goroutine of an earlier cell", s.wanted)
	}
}
