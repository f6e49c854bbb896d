package lower

// Package sched must see each use of memory and each operation that another goroutine
// could notice. So a unit has a second, instrumented form, which is loaded only if a
// run enters it. It has the lines that the ordinary form has as comments, and some of
// its symbols are others.
//
//	c.n++    //~ probe_1(&r0.F0)
//	         r1 = r0.F0 + 1
//	         //~ probe_2(&r0.F0)
//	         r0.F0 = r1
//
// What makes a symbol must not refer to the build, which would then never be collected.

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/probe"
)

// instrument has the instrumented form use another func for a symbol, unless that is nil.
func (s *symbols) instrument(name string, other func() any) string {
	as := s.values[name].Type()
	s.instrumented[name] = func() reflect.Value {
		if fn := other(); fn != nil {
			return forge.Retype(forge.FuncPointer(fn), as)
		}
		return reflect.Value{}
	}
	return name
}

// An argument is an expression for a probe, which has no effects.
type argument struct {
	text   string
	layout reflect.Type
}

func (f *function) argument(v ssa.Value) argument {
	return argument{f.operand(v), f.layoutOf(v.Type())}
}

func (f *function) emitProbe(make func() any, args ...argument) {
	var in []reflect.Type
	var texts []string
	for _, arg := range args {
		in, texts = append(in, arg.layout), append(texts, arg.text)
	}
	name := fmt.Sprint("probe_", len(f.instrumented))
	f.instrumented[name] = func() reflect.Value { return forge.Retype(forge.FuncPointer(make()), signature(in)) }
	f.emit("%s%s(%s)", rt.ProbeMark, name, strings.Join(texts, ", "))
}

// probeSite describes the use of what v is or points at, by the current instruction.
func (f *function) probeSite(v ssa.Value) *probe.Site {
	position := f.Position(f.at)
	if position.Line == 0 || f.record.Wrapper {
		return new(probe.Site)
	}
	what := f.nameOf(v)
	if what != "" && is[*types.Slice](v.Type()) {
		what += "[…]"
	} else if what != "" && is[*types.Pointer](v.Type()) && isVariablesValue(v) {
		what = "*" + what
	}
	return &probe.Site{At: &position, What: what, Outer: outerName(v)}
}

// isVariablesValue tells what a variable holds from the variable's own address, which has the same name.
func isVariablesValue(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.UnOp, *ssa.Parameter:
		return true
	}
	return false
}

// isPrivate reports whether no other goroutine can reach an address.
func isPrivate(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc:
		return !address.Heap || address.Comment == "varargs"
	case *ssa.FieldAddr:
		return isPrivate(address.X)
	case *ssa.IndexAddr:
		return isPrivate(address.X)
	}
	return false
}

// probeAccess comes before a load or a store, and after its mark.
func (f *function) probeAccess(p place, address ssa.Value, writes bool) {
	if p.local != nil || isPrivate(address) {
		return
	}
	site, layout, pointer := f.probeSite(address), f.layoutOf(pointee(address.Type())), "&"+p.path
	if bare := unparenthesised(p.path); bare != p.path {
		pointer = bare[len("*"):]
	}
	if is[*types.Basic](pointee(address.Type())) {
		site.Type = layout
	}
	f.emitProbe(func() any { return probe.Access(site, layout.Size(), writes) }, argument{pointer, f.layoutOf(address.Type())})
}

// returnsItself recognises the store of "return a" to the result a, which the compiler leaves out.
func returnsItself(store *ssa.Store) bool {
	load, isLoad := store.Val.(*ssa.UnOp)
	if !isLoad || load.X != store.Addr {
		return false
	}
	ending, returns := store.Block().Instrs[len(store.Block().Instrs)-1].(*ssa.Return)
	return returns && ending.Pos() == store.Pos()
}

func isConstant(v ssa.Value) bool {
	_, constant := v.(*ssa.Const)
	return constant
}

// probeContents comes before a use of a map, or of all of a slice.
func (f *function) probeContents(v ssa.Value, writes bool) {
	if isConstant(v) || !is[*types.Map](v.Type()) && !is[*types.Slice](v.Type()) {
		return
	}
	site, layout := f.probeSite(v), f.layoutOf(v.Type())
	f.emitProbe(func() any {
		if layout.Kind() == reflect.Map {
			return probe.Access(site, 1, writes)
		}
		return probe.Elements(site, layout.Elem().Size(), writes)
	}, f.argument(v))
}

// probeBefore comes before each instruction. Loads and stores, which can panic, have probes of their own.
func (f *function) probeBefore(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Lookup:
		f.probeContents(instr.X, false)
	case *ssa.MapUpdate:
		f.probeContents(instr.Map, true)
	case *ssa.Convert:
		f.probeContents(instr.X, false)
	case ssa.CallInstruction:
		f.probeCall(instr)
	}
}

func (f *function) probeCall(instr ssa.CallInstruction) {
	builtin, isBuiltin := instr.Common().Value.(*ssa.Builtin)
	call, isCall := instr.(*ssa.Call)
	if !isBuiltin {
		f.nameArguments(instr.Common())
		if isCall && isOnlySorted(call) {
			f.emitProbe(func() any { return probe.SortsKeys })
		}
	}
	if !isBuiltin || !isCall {
		return
	}
	switch args := call.Call.Args; builtin.Name() {
	case "delete", "clear":
		f.probeContents(args[0], true)
	case "len":
		if t := args[0].Type(); is[*types.Map](t) {
			f.probeContents(args[0], false)
		} else if is[*types.Chan](t) && !isConstant(args[0]) {
			c := probe.Channel{Channel: f.channelOf(args[0])}
			f.emitProbe(func() any { return c.Len }, f.argument(args[0]))
		}
	case "copy":
		f.probePrefix(args[1], args[0], false)
		f.probePrefix(args[0], args[1], true)
	case "append":
		more := argument{"1", intLayout}
		if f.appended[args[1]] == nil {
			f.probeContents(args[1], false)
			more = f.lengthOf(args[1])
		}
		if !isConstant(args[0]) {
			site, layout := f.probeSite(args[0]), f.layoutOf(args[0].Type())
			f.emitProbe(func() any { return probe.Append(site, layout.Elem().Size()) }, f.argument(args[0]), more)
		}
	}
}

func (f *function) lengthOf(v ssa.Value) argument {
	if c, ok := v.(*ssa.Const); ok && c.Value == nil {
		return argument{"0", intLayout}
	} else if ok {
		return argument{fmt.Sprint(constantValue(c, reflect.TypeFor[string]()).Len()), intLayout}
	}
	return argument{"len(" + f.operand(v) + ")", intLayout}
}

func (f *function) probePrefix(slice, other ssa.Value, writes bool) {
	if !isConstant(slice) && is[*types.Slice](slice.Type()) {
		site, layout := f.probeSite(slice), f.layoutOf(slice.Type())
		f.emitProbe(func() any { return probe.Prefix(site, layout.Elem().Size(), writes) }, f.argument(slice), f.lengthOf(other))
	}
}

// probeKey lets a run put keys that hold addresses in an order that repeats.
func (f *function) probeKey(m ssa.Value, key *register) {
	if t := m.Type().Underlying().(*types.Map).Key(); !is[*types.Basic](t) {
		real := f.typeOf(t)
		f.emitProbe(func() any { return probe.Key(real.Real()) }, argument{"&" + key.String(), reflect.PointerTo(key.layout)})
	}
}

// rangeHelper returns the helper that begins a range over a map.
func (f *function) rangeHelper(instr *ssa.Range, layout reflect.Type) string {
	site, t, matters := f.probeSite(instr.X), f.typeOf(instr.X.Type()), !ignoresOrder(instr)
	// Of package maps, only the iterators show an order.
	if obj := f.owner.Object(); obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "maps" {
		matters = rt.InfluenceOf("maps", "", obj.Name()) != 0
	}
	name := f.helper("rangeMap", rt.RangeMap(layout), signature(takes(layout), wordLayout))
	return f.instrument(name, func() any { return probe.RangeMap(site, t.Real(), matters) })
}

func routedMethod(iface *forge.Type, name string, find func(forge.Interface) unsafe.Pointer) func() any {
	return func() any { return probe.Method(iface, name, find) }
}
