package lower

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/ssa"
)

func (f *function) lowerInstruction(instr ssa.Instruction) {
	f.noteInfluence(instr)
	f.probeBefore(instr)
	switch instr := instr.(type) {
	case *ssa.Jump:
		f.jump(instr.Block(), 0)
	case *ssa.If:
		f.lowerIf(instr)
	case *ssa.Phi:
		f.copy(f.result(instr), f.incoming(instr))
	case *ssa.Return:
		f.lowerReturn(instr)
	case *ssa.Call:
		f.lowerCall(instr)
	case *ssa.Extract:
		f.convertLayout(f.result(instr), f.parts(instr.Tuple)[instr.Index])
	case *ssa.MakeClosure:
		f.makeClosure(f.result(instr), instr.Fn.(*ssa.Function), instr.Bindings, escapes(instr))

	case *ssa.Defer:
		f.lowerDefer(instr)
	case *ssa.RunDefers: // there are none, or lowerBlocks would have returned
	case *ssa.Panic:
		f.lowerPanic(instr)
	case *ssa.Go:
		f.lowerGo(instr)

	case *ssa.BinOp:
		f.lowerBinary(instr)
	case *ssa.UnOp:
		switch instr.Op {
		case token.MUL:
			f.lowerLoad(instr)
		case token.ARROW:
			f.lowerReceive(instr)
		default:
			f.emit("%s = %s%s", f.result(instr).written(), instr.Op, f.inRegister(instr.X))
		}
	case *ssa.Convert:
		f.lowerConvert(instr, instr.X)
	case *ssa.MultiConvert:
		f.lowerConvert(instr, instr.X)
	case *ssa.ChangeType:
		f.lowerChangeType(instr, instr.X)
	case *ssa.SliceToArrayPointer:
		f.lowerArrayPointer(instr)

	case *ssa.Alloc:
		f.lowerAlloc(instr)
	case *ssa.Store:
		f.lowerStore(instr)
	case *ssa.FieldAddr, *ssa.IndexAddr:
		f.lowerAddress(instr.(ssa.Value))
	case *ssa.Field:
		f.lowerField(instr)
	case *ssa.Index:
		f.lowerIndex(instr)
	case *ssa.Slice:
		f.lowerSlice(instr)
	case *ssa.MakeSlice:
		f.makeSlice(instr, f.asInt(instr.Len), f.asInt(instr.Cap))

	case *ssa.MakeMap:
		f.lowerMakeMap(instr)
	case *ssa.Lookup:
		f.lowerLookup(instr)
	case *ssa.MapUpdate:
		f.lowerMapUpdate(instr)
	case *ssa.Range:
		f.lowerRange(instr)
	case *ssa.Next:
		f.lowerNext(instr)

	case *ssa.MakeInterface:
		f.lowerBox(instr)
	case *ssa.ChangeInterface:
		f.changeInterface(instr, instr.X)
	case *ssa.TypeAssert:
		if checksBoundReceiver(instr) {
			f.lowerReceiverCheck(instr.X)
		} else {
			f.lowerAssert(instr)
		}

	case *ssa.MakeChan:
		f.lowerMakeChan(instr)
	case *ssa.Send:
		f.lowerSend(instr)
	case *ssa.Select:
		f.lowerSelect(instr)
	default:
		panic(fmt.Sprintf("no lowering for %T", instr))
	}
}
