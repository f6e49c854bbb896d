package forge

import (
	"cmp"
	"slices"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A MethodTable is a concrete type's method set and that of its pointer, each in
// the compiler's order.
type MethodTable struct{ Own, OfPointer []Method }

// CompareMethods gives the compiler's order: exported methods first, and then by name.
func CompareMethods(x, y Method) int {
	if (x.PkgPath == "") != (y.PkgPath == "") {
		return cmp.Compare(x.PkgPath, y.PkgPath)
	}
	return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.PkgPath, y.PkgPath))
}

// With returns the table with more's methods added, each in place of any of its name.
func (table MethodTable) With(more MethodTable) MethodTable {
	merge := func(old, added []Method) []Method {
		merged := append(make([]Method, 0, len(old)+len(added)), old...)
		for _, m := range more.OfPointer { // it has every name, also of a method that leaves Own
			if i, found := slices.BinarySearchFunc(merged, m, CompareMethods); found {
				merged = slices.Delete(merged, i, i+1)
			}
		}
		for _, m := range added {
			i, _ := slices.BinarySearchFunc(merged, m, CompareMethods)
			merged = slices.Insert(merged, i, m)
		}
		return merged
	}
	return MethodTable{merge(table.Own, more.Own), merge(table.OfPointer, more.OfPointer)}
}

// Methods returns what SetMethods last gave t.
func (t *Type) Methods() MethodTable {
	mu.Lock()
	defer mu.Unlock()
	return t.methods
}

// SetMethods gives types their methods. Values that exist have them at once,
// wherever they are held, and other goroutines may go on using the types.
func SetMethods(tables map[*Type]MethodTable) {
	mu.Lock()
	defer mu.Unlock()
	var changed []*machine.MethodSet
	for t, table := range tables {
		if slices.Equal(t.methods.Own, table.Own) && slices.Equal(t.methods.OfPointer, table.OfPointer) {
			continue
		}
		if t.methods = table; t.own.Of != nil {
			t.writeMethods()
			changed = append(changed, &t.own, &t.ofPointer)
		}
	}
	machine.Refresh(changed...)
}

func (t *Type) writeMethods() {
	own, ofPointer := realMethods(t.methods.Own), realMethods(t.methods.OfPointer)
	// An interface passes its data word, which usually points at the value.
	if !t.own.Of.IsDirect() {
		rest := ofPointer
		for i, m := range own {
			rest = rest[slices.IndexFunc(rest, func(p machine.Method) bool { return p.Name == m.Name && p.PkgPath == m.PkgPath }):]
			own[i].InterfaceCode = rest[0].Code
		}
	}
	t.own.Set(own)
	t.ofPointer.Set(ofPointer)
}

func realMethods(methods []Method) []machine.Method {
	made := make([]machine.Method, len(methods))
	for i, m := range methods {
		made[i] = machine.Method{Name: m.Name, PkgPath: m.PkgPath, Type: m.Type.realDraft(), Code: m.Code, InterfaceCode: m.Code}
	}
	return made
}
