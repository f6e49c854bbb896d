package lower

// Each operator gets a line, with at most one constant.
//
//	err != nil    r0.Tab != 0
//	x << n        if r1 < 0 { negativeShift_1() }; r0 = r0 << r1
//
// yaegi folds two constants without wrapping round, refuses a division by a
// constant zero, and shifts by a negative count.

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

func (f *function) lowerBinary(instr *ssa.BinOp) {
	if isComparison(instr.Op) {
		f.emit("%s = %s", f.result(instr).written(), f.compare(instr))
		return
	}
	x, y := f.operands(instr.X, instr.Y)
	_, small := smallConstant(instr.Y)
	switch instr.Op {
	case token.SHL, token.SHR:
		if !f.isRegister(instr.X) && f.isRegister(instr.Y) {
			x = f.inRegister(instr.X).String()
		}
		if !small {
			if y = f.inRegister(instr.Y).String(); !hasInfo(instr.Y.Type(), types.IsUnsigned) {
				f.mark()
				f.emit("if %s < 0 { %s() }", y, f.plainHelper("negativeShift", rt.NegativeShift))
			}
		}
	case token.QUO, token.REM:
		if divisor, ok := instr.Y.(*ssa.Const); !ok || constant.Sign(divisor.Value) == 0 {
			y = f.inRegister(instr.Y).String()
			f.mark()
		}
	}
	f.emit("%s = %s %s %s", f.result(instr).written(), x, instr.Op, y)
}

func (f *function) operands(x, y ssa.Value) (string, string) {
	if !f.isRegister(x) && !f.isRegister(y) {
		return f.inRegister(x).String(), f.operand(y)
	}
	return f.foldedOperand(x), f.foldedOperand(y)
}

func (f *function) foldedOperand(v ssa.Value) string {
	load, ok := v.(*ssa.UnOp)
	if !ok || !f.folded[load] {
		return f.operand(v)
	}
	p := f.placeAt(load.X)
	f.moveTo(load.Pos())
	f.markPlace(p)
	f.probeAccess(p, load.X, false)
	return p.read()
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// compare returns a comparison as an expression.
func (f *function) compare(instr *ssa.BinOp) string {
	x, y := instr.X, instr.Y
	if isNil(x) {
		x, y = y, x
	}
	layout := f.layoutOf(x.Type())
	switch {
	case isNil(y) && types.IsInterface(x.Type()):
		return fmt.Sprintf("%s.Tab %s 0", f.inRegister(x), instr.Op)
	case isNil(y):
		return fmt.Sprintf("%s %s nil", f.inRegister(x), instr.Op)
	case types.IsInterface(x.Type()):
		return f.compareInterfaces(instr.Op, x, y)
	case layout.Kind() > reflect.Complex128 && layout.Kind() != reflect.String:
		left, right := f.inRegister(x), f.registerAs(y, layout)
		if layout.Kind() == reflect.Struct || layout.Kind() == reflect.Array {
			f.mark() // an interface in it may hold what cannot be compared
		}
		return fmt.Sprintf("%s %s %s", left, instr.Op, right)
	}
	left, right := f.operands(x, y)
	return fmt.Sprintf("%s %s %s", left, instr.Op, right)
}
