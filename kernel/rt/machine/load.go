package machine

// Between yaegi's compiling a unit and its making the steps, the nodes that a call
// is made of are given other generators, and those that do nothing are skipped.
// Every other step is yaegi's own.

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// Load has in compile source, and returns the func value of each function that it declares.
//
// The source must be as package lower writes it. In particular, it keeps no address
// of a variable past its function's return, unless a literal shares the variable,
// and it uses a declared function only by calling it.
func Load(in *interp.Interpreter, source string) (functions map[string]unsafe.Pointer, err error) {
	program, err := in.Compile(source)
	if err != nil {
		return nil, err
	}
	l := &loader{declared: map[string]*routine{}}
	for _, n := range (*yaegiProgram)(unsafe.Pointer(program)).root.child {
		if n.is("funcDecl") {
			l.declared[n.child[1].ident] = l.add(n)
		}
	}
	for i := 0; i < len(l.routines); i++ { // literals join the list
		l.tune(l.routines[i], l.routines[i].body)
	}
	if l.err != nil {
		return nil, l.err
	}
	if _, err := in.Execute(program); err != nil {
		return nil, err
	}
	for _, r := range l.routines {
		r.first = stepOf(skipIdle(r.body.start))
	}
	functions, globals := map[string]unsafe.Pointer{}, globalFrameOf(in)
	for name, r := range l.declared {
		functions[name] = r.funcValue(globals)
	}
	return functions, nil
}

type loader struct {
	declared map[string]*routine
	routines []*routine
	err      error
}

func (l *loader) add(function *node) *routine {
	r := newRoutine(function)
	l.routines = append(l.routines, r)
	return r
}

// tune visits n, which is part of r, and its descendants.
func (l *loader) tune(r *routine, n *node) {
	n.exec = nil // yaegi has made a literal's steps already
	n.tnext, n.fnext = skipIdle(n.tnext), skipIdle(n.fnext)
	var generator func(*node)
	switch n.generator() {
	case "getFunc":
		r.encloses = true
		n.gen = literalGenerator(l.add(n))
		return
	case "call", "callBin":
		declared := l.declared[n.child[0].ident]
		if generator = callGenerator(r, n, declared); generator == nil && declared != nil {
			l.err = fmt.Errorf("a call of %s is not of a form that package lower writes", n.child[0].ident)
		}
	case "assign":
		generator = assignGenerator(n)
	case "_return":
		generator = returnGenerator(r, n)
	case "branch":
		generator = branchGenerator(n)
	}
	if generator != nil {
		n.gen = generator
	}
	for _, child := range n.child {
		l.tune(r, child)
	}
}

// skipIdle returns the first node from n on that does something. Labels, gotos, blocks
// and parentheses do not. Every loop does, since it polls.
func skipIdle(n *node) *node {
	first := n
	for n != nil && n.tnext != nil && n.fnext == nil && n.generator() == "nop" {
		n = n.tnext
	}
	for first != n { // so that a long run of them is walked once
		first, first.tnext = first.tnext, n
	}
	return n
}

func literalGenerator(literal *routine) func(*node) {
	return func(n *node) {
		to, record, next := operand{level: n.level, index: n.findex}, RecordOf(literal.signature), stepOf(n.tnext)
		n.exec = func(f *yaegiFrame) step {
			*to.in(f) = cell{record, literal.funcValue(f), uintptr(reflect.Func)}
			return next
		}
	}
}
