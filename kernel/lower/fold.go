package lower

// Some instructions are not worth a line of their own.
//
//	t1 = &p.x; t2 = *t1                     r1 = r0.F0
//	t1 = *p; t2 = t1 + 1                    r1 = (*r0) + 1
//	t1 = a < b; if t1                       if r0 < r1
//	t1 = new([1]T); t1[0] = x; append(...)  r0 = append(r0, r1)
//
// This avoids no fault. It is about half of the lines, and so of the time.

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// largeValue is the size from which values are reached only by address. yaegi
// gives each part of an expression room in the frame, which every call must clear.
const largeValue = 1024

func (f *function) isLarge(t types.Type) bool { return f.layoutOf(t).Size() > largeValue }

func (f *function) findFolds(instrs []ssa.Instruction) {
	for i, instr := range slices.Backward(instrs) {
		switch instr := instr.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr:
			f.folded[instr] = f.folded[instr] || f.canFoldAddress(instr.(ssa.Value), instrs[i+1:])
		case *ssa.BinOp:
			branch, next := instrs[i+1].(*ssa.If)
			f.folded[instr] = next && branch.Cond == instr && len(*instr.Referrers()) == 1 && isComparison(instr.Op)
		case *ssa.UnOp:
			f.folded[instr] = instr.Op == token.MUL && f.canFoldLoad(instr, instrs[i+1])
		case *ssa.Call:
			f.foldAppend(instr)
			f.foldSleep(instr)
		}
	}
}

// canFoldLoad reports whether a number is read only to be an operand of the next instruction.
func (f *function) canFoldLoad(load *ssa.UnOp, next ssa.Instruction) bool {
	operation, ok := next.(*ssa.BinOp)
	users := *load.Referrers()
	return ok && len(users) == 1 && users[0] == next && hasInfo(load.Type(), types.IsNumeric) && operation.Op != token.SHL && operation.Op != token.SHR &&
		(operation.X == load || operation.Op != token.QUO && operation.Op != token.REM)
}

// canFoldAddress reports whether an address is only read and written through,
// and soon enough that a panic in finding it keeps its order.
func (f *function) canFoldAddress(address ssa.Value, later []ssa.Instruction) bool {
	users := *address.Referrers()
	if len(users) == 0 || f.needsHelper(address) || !f.onlyAccessed(address) {
		return false
	}
	for _, instr := range later {
		if slices.Contains(users, instr) {
			return true
		}
		if !isPure(instr) && !f.isInPlace(address) {
			break
		}
	}
	return f.isInPlace(address)
}

// isInPlace reports whether finding an address cannot panic.
func (f *function) isInPlace(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FreeVar:
		return true
	case *ssa.FieldAddr:
		return f.isInPlace(address.X)
	case *ssa.IndexAddr:
		index, constant := smallConstant(address.Index)
		pointer, inArray := address.X.Type().Underlying().(*types.Pointer)
		return constant && inArray && int64(index) < pointer.Elem().Underlying().(*types.Array).Len() && f.isInPlace(address.X)
	}
	return false
}

func isPure(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call, *ssa.Store, *ssa.MapUpdate, *ssa.Send, *ssa.Select, *ssa.Go, *ssa.Defer, *ssa.RunDefers:
		return false
	case *ssa.UnOp:
		return instr.Op != token.ARROW
	}
	return true
}

func (f *function) onlyAccessed(address ssa.Value) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.UnOp:
			return user.Op != token.MUL
		case *ssa.Store:
			return user.Val == address
		case *ssa.FieldAddr, *ssa.IndexAddr:
			return !f.folded[user]
		}
		return true
	})
}

// findLocals keeps a struct or array in a register, if nothing takes its address.
func (f *function) findLocals() {
	for _, b := range f.fn.Blocks {
		for _, instr := range b.Instrs {
			local, ok := instr.(*ssa.Alloc)
			if ok && f.named[local] == "" && f.onlyAccessed(local) && !f.isLarge(pointee(local.Type())) {
				f.assigned[local] = f.temporaries(takes(f.layoutOf(local.Type()), f.layoutOf(pointee(local.Type()))))
			}
		}
	}
}

// local returns the register that findLocals gave to what address points at, or nil.
func (f *function) local(address ssa.Value) *register {
	if _, ok := address.(*ssa.Alloc); ok && len(f.assigned[address]) == 2 {
		return f.assigned[address][1]
	}
	return nil
}

// foldAppend undoes go/ssa's packing of one appended element into a slice.
func (f *function) foldAppend(call *ssa.Call) {
	if builtin, ok := call.Call.Value.(*ssa.Builtin); !ok || builtin.Name() != "append" {
		return
	}
	packed, ok := call.Call.Args[1].(*ssa.Slice)
	if !ok {
		return
	}
	array, ok := packed.X.(*ssa.Alloc)
	if !ok || array.Comment != "varargs" || len(*array.Referrers()) != 2 {
		return
	}
	// yaegi takes a last argument that is a slice or an array for one with "...".
	if kind := f.layoutOf(call.Type()).Elem().Kind(); kind == reflect.Slice || kind == reflect.Array {
		return
	}
	element := (*array.Referrers())[0].(*ssa.IndexAddr)
	store := (*element.Referrers())[0].(*ssa.Store)
	f.folded[array], f.folded[element], f.folded[store], f.folded[packed] = true, true, true, true
	f.appended[packed] = store.Val
}
