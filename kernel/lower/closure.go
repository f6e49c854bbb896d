package lower

// A function literal is made by a function of its own, from the addresses of the
// variables that it shares.
//
//	func() { n++ }    func Make_F_1(free0 *int) T_2 { return func() { ... *free0 ... } }
//	                  r1 = (Make_F_1(r0))
//
// In yaegi a closure shares all the variables of its maker, which use the same memory
// in each turn of a loop. It also keeps that frame, which could then not be used again.

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

// factory wraps the signature and body of a literal.
func (f *function) factory(literal string) string {
	var parameters []string
	for _, free := range f.fn.FreeVars {
		parameters = append(parameters, f.named[free]+" "+f.typeName(f.layoutOf(free.Type())))
	}
	return fmt.Sprintf("func %s(%s) %s {\nreturn func%s\n}",
		f.record.Declared(), strings.Join(parameters, ", "), f.typeName(f.layoutOf(f.fn.Signature)), literal)
}

func (f *function) makeClosure(to *register, fn *ssa.Function, bindings []ssa.Value, mayBeTask bool) {
	var args []string
	for i, v := range bindings {
		args = append(args, f.operandAs(v, f.layoutOf(fn.FreeVars[i].Type())))
	}
	made := f.registers.add(f.layoutOf(fn.Signature))
	f.emitCall([]*register{made}, f.build.record(fn).Declared(), args...)
	if name := f.closureName(fn); mayBeTask && name != "" {
		naming := f.sharedHelper("named_"+name, rt.Named(name), signature(takes(made.layout), made.layout))
		f.emitCall([]*register{made}, naming, made.String())
	}
	f.convertLayout(to, made)
}

// escapes reports whether a closure is used other than by being called.
func escapes(closure *ssa.MakeClosure) bool {
	return closure.Fn.(*ssa.Function).Synthetic != "range-over-func yield" &&
		slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
			call, ok := user.(ssa.CallInstruction)
			return !ok || call.Common().Value != closure
		})
}

// checksBoundReceiver tells a user's assertion from the one by which go/ssa checks
// that x is not nil in the method value x.M.
func checksBoundReceiver(assert *ssa.TypeAssert) bool {
	return len(*assert.Referrers()) == 0 && slices.ContainsFunc(assert.Block().Instrs, func(instr ssa.Instruction) bool {
		_, binds := instr.(*ssa.MakeClosure)
		return binds && instr.Pos() == assert.Pos()
	})
}

func (f *function) lowerReceiverCheck(receiver ssa.Value) {
	x := f.inRegister(receiver)
	f.mark()
	f.emit("if %s.Tab == 0 { %s() }", x, f.plainHelper("nilDereference", rt.NilDereference))
}
