package machine

// Around each call, lowered code notes its site, tests a flag and returns a value.
// These steps do so without package reflect, whose checks cost as much as the call.
// Each function returns a generator, or nil if yaegi's own is to stay.

import (
	"reflect"
	"slices"
)

func assignGenerator(n *node) func(*node) {
	if !n.is("assignStmt") || len(n.child) != 2 || !slices.ContainsFunc([]string{"identExpr", "selectorExpr", "starExpr"}, n.child[0].is) {
		return nil
	}
	layout := n.child[0].layout()
	to, knowsTo := operandOf(n.child[0], layout)
	from, knowsFrom := operandOf(n.child[1], layout)
	if !knowsTo || !knowsFrom {
		return nil
	}
	return func(n *node) {
		next := stepOf(n.tnext)
		n.exec = func(f *yaegiFrame) step {
			to.in(f).set(from.in(f))
			return next
		}
	}
}

// returnGenerator also serves a bare return. yaegi gives that no step, and then
// loops for ever if two nodes lead to it.
func returnGenerator(r *routine, n *node) func(*node) {
	values := make([]operand, len(n.child))
	for i, child := range n.child {
		var known bool
		if values[i], known = operandOf(child, r.signature.Out(i)); !known {
			return nil
		}
	}
	return func(n *node) {
		n.exec = func(f *yaegiFrame) step {
			for i := range values {
				f.data[i].set(values[i].in(f))
			}
			return nil
		}
	}
}

func branchGenerator(n *node) func(*node) {
	condition, known := operandOf(n, reflect.TypeFor[bool]())
	if !known {
		return nil
	}
	return func(n *node) {
		next, otherwise := stepOf(n.tnext), stepOf(n.fnext)
		n.exec = func(f *yaegiFrame) step {
			if *(*bool)(condition.in(f).ptr) {
				return next
			}
			return otherwise
		}
	}
}
