package lower

// Package explore must hear of whatever can make two runs of a program differ.
//
//	start := time.Now()    if PollF_1 { influence_2() }
//	                       r0 = Now_3()
//
// The flag is up while explore runs, so other code pays only for reading it.

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/kernel/rt"
)

// noteInfluence comes before each instruction.
func (f *function) noteInfluence(instr ssa.Instruction) {
	kind, call := influenceOf(instr)
	// A library's generic code, such as maps.Clone, is judged by its name.
	if obj := f.owner.Object(); kind == 0 || obj != nil && !isMain(obj.Pkg()) && !isLibrary(obj.Pkg()) {
		return
	}
	f.mark()
	note := f.helper("influence", func() { rt.NoteInfluence(kind, call) }, signature(takes()))
	f.emit("if %s { %s() }", f.record.PollName(), note)
}

func influenceOf(instr ssa.Instruction) (kind host.Influence, call string) {
	switch instr := instr.(type) {
	case *ssa.Go:
		return host.Goroutine, ""
	case *ssa.Select:
		if len(instr.States) > 1 {
			return host.Select, ""
		}
	case *ssa.Range:
		if _, isMap := instr.X.Type().Underlying().(*types.Map); isMap && !ignoresOrder(instr) {
			return host.MapOrder, ""
		}
	case *ssa.Call:
		if !isOnlySorted(instr) {
			return libraryInfluence(calledObject(&instr.Call))
		}
	}
	return 0, ""
}

func libraryInfluence(obj *types.Func) (kind host.Influence, call string) {
	if obj == nil || obj.Pkg() == nil {
		return 0, ""
	}
	receiver := ""
	if recv := obj.Signature().Recv(); recv != nil {
		text := types.TypeString(recv.Type(), nil)
		receiver = text[strings.LastIndexByte(text, '.')+1:]
	}
	call = strings.Join(slices.DeleteFunc([]string{obj.Pkg().Name(), receiver, obj.Name()}, func(s string) bool { return s == "" }), ".")
	return rt.InfluenceOf(obj.Pkg().Path(), receiver, obj.Name()), call
}

// isOnlySorted recognises slices.Sorted(maps.Keys(m)), in which no order is left to chance.
func isOnlySorted(instr *ssa.Call) bool {
	users := *instr.Referrers()
	if obj := calledObject(&instr.Call); obj == nil || obj.Pkg() == nil || obj.Pkg().Path() != "maps" || len(users) != 1 {
		return false
	}
	user, isCall := users[0].(*ssa.Call)
	return isCall && calledObject(&user.Call) != nil && calledObject(&user.Call).FullName() == "slices.Sorted"
}
