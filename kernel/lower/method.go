package lower

// A method becomes a function that takes its receiver first, and a slot for it
// goes in the type's real method table.
//
//	func (c *Counter) Add(n int)    func Add_1(r0 *T1, r1 int)
//
// yaegi keeps an edited method's old body, and hides methods from native code.

import (
	"go/types"
	"slices"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// askForMethods queues a named type for its method table. No later cell can name a
// local type, so that takes the table of the struct which it is defined as.
func (b *build) askForMethods(t *types.Named, described *forge.Type) {
	if !isLocal(t.Obj()) || !embedsOwnType(t.Underlying()) {
		b.untabled = append(b.untabled, t)
	} else if literal := b.typeOf(t.Underlying()); !slices.Contains(b.definedAs[literal], described) {
		b.definedAs[literal] = append(b.definedAs[literal], described)
	}
}

// makeMethodTables serves every type that the code mentions, since reflection
// can find the methods of any of them.
func (b *build) makeMethodTables() {
	for len(b.untabled) > 0 {
		t := b.untabled[0]
		b.untabled = b.untabled[1:]
		if types.IsInterface(t) {
			continue
		}
		if named, ok := t.(*types.Named); ok && named.TypeArgs() != nil && isMain(named.Obj().Pkg()) || embedsOwnType(t) {
			b.code.Undeclared = append(b.code.Undeclared, t)
		}
		table := forge.MethodTable{Own: b.methodsOf(t), OfPointer: b.methodsOf(types.NewPointer(t))}
		if named, ok := t.(*types.Named); ok && b.Partial[named.Obj()] {
			table = b.typeOf(t).Methods().With(table)
		}
		b.code.tables[b.typeOf(t)] = table
	}
	for t, table := range b.code.tables {
		for _, local := range b.definedAs[t] {
			b.code.tables[local] = table
		}
	}
}

// embedsOwnType reports whether t is a struct literal that gains methods when a type of the notebook does.
func embedsOwnType(t types.Type) bool {
	literal, ok := t.(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(literal.Fields()), func(field *types.Var) bool {
		embedded := types.Unalias(field.Type())
		if pointer, ok := embedded.(*types.Pointer); ok {
			embedded = types.Unalias(pointer.Elem())
		}
		named, ok := embedded.(*types.Named)
		return field.Embedded() && ok && isMain(named.Obj().Pkg()) && !isLocal(named.Obj())
	})
}

func (b *build) methodsOf(receiver types.Type) (methods []forge.Method) {
	selections := slices.Collect(types.NewMethodSet(receiver).Methods())
	slices.SortFunc(selections, func(x, y *types.Selection) int { return compareMethods(x.Obj(), y.Obj()) })
	for _, selection := range selections {
		obj := selection.Obj().(*types.Func)
		if !obj.Exported() && !isMain(obj.Pkg()) && packages.ShimOf(obj.Pkg()) == nil && !types.IsInterface(obj.Signature().Recv().Type()) {
			continue // the linker has dropped it, or hidden it from reflect
		}
		s := b.slotAt(b.methodKey(receiver, obj), obj)
		if !b.isCurrent(s) {
			b.provide(b.ssa.MethodValue(selection), s)
		}
		method := b.describeMethod(obj)
		var err error
		if method.Code, err = s.Code(); err != nil {
			b.refuse("%v", err)
		}
		methods = append(methods, method)
	}
	return methods
}

func (b *build) describeMethod(m *types.Func) forge.Method {
	return forge.Method{Name: m.Name(), PkgPath: hiddenIn(m), Type: b.typeOf(m.Signature())}
}

// sortedMethods lists an interface's methods in the order of its method tables.
func sortedMethods(t *types.Interface) []*types.Func {
	return slices.SortedFunc(t.Methods(), func(x, y *types.Func) int { return compareMethods(x, y) })
}

func compareMethods(x, y types.Object) int {
	return forge.CompareMethods(forge.Method{Name: x.Name(), PkgPath: hiddenIn(x)}, forge.Method{Name: y.Name(), PkgPath: hiddenIn(y)})
}
