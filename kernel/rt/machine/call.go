package machine

import (
	"reflect"
	"slices"
	"unsafe"
)

// A call is a call expression in interpreted code.
type call struct {
	signature reflect.Type
	declared  *routine // if it names its callee
	function  operand  // if not
	args      []operand
	results   []int         // cells of the caller's frame
	registers *registerPlan // for a compiled callee, if its values fit in them
}

// callGenerator returns nil if n is not of a form that it knows.
func callGenerator(caller *routine, n *node, declared *routine) func(*node) {
	c := &call{signature: n.child[0].layout(), declared: declared}
	ok := slices.ContainsFunc([]string{"exprStmt", "assignStmt", "assignXStmt", "parenExpr", "ifStmt0"}, n.anc.is) &&
		!c.signature.IsVariadic() && c.findArguments(n) && c.findResults(caller, n)
	if ok && declared == nil {
		c.function, ok = operandOf(n.child[0], c.signature)
		c.registers = planRegisters(c)
	}
	if !ok {
		return nil
	}
	return c.generate
}

func (c *call) generate(n *node) {
	next, otherwise := stepOf(n.tnext), stepOf(n.fnext)
	n.exec = func(f *yaegiFrame) step {
		if c.declared != nil {
			c.enter(f, c.declared, f.root)
		} else {
			fn := *(*unsafe.Pointer)(c.function.in(f).address())
			switch callee := closureBehind(fn); {
			case callee != nil && callee.parameters == len(c.args) && callee.results == len(c.results):
				c.enter(f, callee.routine, callee.outer)
			case c.registers != nil:
				c.registers.call(f, fn)
			default:
				c.reflect(f, fn)
			}
		}
		if otherwise != nil && !*(*bool)(f.data[c.results[0]].ptr) { // it is a condition
			return otherwise
		}
		return next
	}
}

func (c *call) findArguments(n *node) bool {
	if len(n.child)-1 != c.signature.NumIn() {
		return false
	}
	for i, child := range n.child[1:] {
		arg, ok := operandOf(child, c.signature.In(i))
		if !ok {
			return false
		}
		c.args = append(c.args, arg)
	}
	return true
}

func (c *call) findResults(caller *routine, n *node) bool {
	// Of several results, yaegi has a call by name leave them in temporaries, and any other assign them.
	assigns := n.anc.is("assignXStmt") && n.generator() == "callBin"
	for i := range c.signature.NumOut() {
		to, ok := operand{level: n.level, index: n.findex + i}, true
		if assigns {
			to, ok = operandOf(n.anc.child[i], c.signature.Out(i))
		}
		if !ok || !caller.holds(to, c.signature.Out(i)) {
			return false
		}
		c.results = append(c.results, to.index)
	}
	return true
}

// holds reports whether o is a cell of r's own frame that can take a value of type t.
func (r *routine) holds(o operand, t reflect.Type) bool {
	return o.constant == nil && o.level == 0 && o.index >= 0 && o.index < len(r.cells) && storedAlike(r.cells[o.index].Type(), t)
}

// enter calls interpreted code. Its signature may be another view of the same memory.
func (c *call) enter(f *yaegiFrame, callee *routine, outer *yaegiFrame) {
	a := callee.acquire(outer)
	for i := range c.args {
		parameter := &a.data[len(c.results)+i]
		copyValue(parameter.typ, parameter.ptr, c.args[i].in(f).address())
	}
	interpret(&a.yaegiFrame, callee.first)
	for i, index := range c.results {
		copyValue(a.data[i].typ, f.data[index].ptr, a.data[i].address())
	}
	callee.release(a)
}

// reflect calls compiled code of any signature.
func (c *call) reflect(f *yaegiFrame, fn unsafe.Pointer) {
	args := make([]reflect.Value, len(c.args))
	for i := range args {
		args[i] = c.args[i].in(f).value()
	}
	function := cell{RecordOf(c.signature), fn, uintptr(reflect.Func)}
	for i, result := range function.value().Call(args) {
		f.data[c.results[i]].value().Set(result)
	}
}
