package lower

// Maps stay, but a lookup with two results first clears the value.
//
//	v, ok := m[k]    r2 = 0; r2, r3 = r0[r1]
//
// On a miss, yaegi leaves v as the last time round the loop left it.

import (
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

func (f *function) lowerMakeMap(instr *ssa.MakeMap) {
	layout, size := f.result(instr).layout, "0"
	if instr.Reserve != nil {
		size = f.asInt(instr.Reserve)
	}
	f.emitCall(f.parts(instr), f.sharedHelper("makeMap", rt.MakeMap(layout), signature(takes(intLayout), layout)), size)
}

// entry returns the registers of a map and a key.
func (f *function) entry(m, key ssa.Value) (*register, *register) {
	in := f.inRegister(m)
	return in, f.registerAs(key, in.layout.Key())
}

// checkKey panics if a key holds what cannot be hashed. A map with entries does so itself.
func (f *function) checkKey(m ssa.Value, key *register) {
	if t := f.typeOf(m.Type()); holdsInterface(t.Key) {
		check := func(key unsafe.Pointer) { reflect.Zero(t.Real()).MapIndex(forge.At(t.Key.Real(), key)) }
		name := f.helper("checkKey", check, signature(takes(reflect.PointerTo(key.layout))))
		f.mark()
		f.emit("if len(%s) == 0 { %s(&%s) }", f.inRegister(m), name, key)
	}
}

func holdsInterface(t *forge.Type) bool {
	return t != nil && (t.Kind == reflect.Interface || t.Kind == reflect.Array && holdsInterface(t.Elem) ||
		slices.ContainsFunc(t.Fields, func(f forge.Field) bool { return holdsInterface(f.Type) }))
}

func (f *function) lowerLookup(instr *ssa.Lookup) {
	m, key := f.entry(instr.X, instr.Index)
	f.checkKey(instr.X, key)
	if !instr.CommaOk {
		f.emit("%s = %s[%s]", f.result(instr).written(), m, key)
		return
	}
	value, found := f.parts(instr)[0], f.parts(instr)[1]
	f.emit("%s = %s", value.written(), f.zeroOf(value.layout))
	f.emit("%s, %s = %s[%s]", value.updated(), found.written(), m, key)
}

func (f *function) lowerMapUpdate(instr *ssa.MapUpdate) {
	m, key := f.entry(instr.Map, instr.Key)
	value := f.registerAs(instr.Value, m.layout.Elem())
	f.mark()
	f.probeKey(instr.Map, key)
	f.emit("%s[%s] = %s", m, key, value)
}

// deleteCallee is delete as a func value, for go and defer.
func (f *function) deleteCallee(m types.Type) callee {
	t := f.typeOf(m)
	layout := signature(takes(t.Layout(), t.Layout().Key()))
	return callee{layout: layout, text: f.export("delete", reflect.MakeFunc(layout, func(args []reflect.Value) []reflect.Value {
		key := reflect.New(args[1].Type())
		key.Elem().Set(args[1])
		forge.Retype(args[0].UnsafePointer(), t.Real()).SetMapIndex(forge.At(t.Key.Real(), key.UnsafePointer()), reflect.Value{})
		return nil
	}))}
}
