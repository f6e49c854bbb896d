package lower

import (
	"go/types"
	"sync"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
)

// buildSSA builds package main. It tells go/ssa only of the packages that the
// source uses, since each costs as much as a small cell.
func (b *build) buildSSA() {
	b.main = b.ssa.CreatePackage(b.Package, b.Files, b.Info, false)
	var refused *Error
	for ident, obj := range b.Info.Uses {
		b.addPackage(packageOf(obj))
		if obj.Pkg() == nil {
			continue
		}
		name := obj.Pkg().Path() + "." + obj.Name()
		if why := rt.Refusal(name); why != "" && isLibraryName(obj) && (refused == nil || ident.Pos() < refused.Pos) {
			refused = &Error{ident.Pos(), name + " is not supported in a cell: " + why}
		}
	}
	if refused != nil {
		panic(refused)
	}
	// A variable's type may have generic methods from a package that nothing names.
	for _, name := range b.Package.Scope().Names() {
		switch obj := b.Package.Scope().Lookup(name).(type) {
		case *types.Var:
			b.typeOf(obj.Type())
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok && b.Retable && named.TypeParams() == nil && !types.IsInterface(named) {
				b.typeOf(named)
			}
		}
	}
	b.main.Build()
}

func isLibraryName(obj types.Object) bool {
	fn, isFunc := obj.(*types.Func)
	return !isFunc || fn.Signature().Recv() == nil
}

// packageOf returns the package that go/ssa must know in order to use obj.
func packageOf(obj types.Object) *types.Package {
	switch obj := obj.(type) {
	case *types.Func:
		if obj.Signature().Recv() == nil || packages.ShimOf(obj.Pkg()) != nil {
			return obj.Pkg()
		}
	case *types.Var:
		if obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() {
			return obj.Pkg()
		}
	case *types.TypeName:
		if packages.ShimOf(obj.Pkg()) != nil {
			return obj.Pkg()
		}
	}
	return nil
}

func (b *build) addPackage(pkg *types.Package) {
	if pkg == nil || b.ssa.Package(pkg) != nil {
		return
	}
	shim := packages.ShimOf(pkg)
	if shim == nil {
		b.ssa.CreatePackage(pkg, nil, nil, false)
		return
	}
	b.ssa.CreatePackage(pkg, shim.Files, shim.Info, false)
	for used := range packagesUsedBy(shim) {
		b.addPackage(used)
	}
}

var shimUses sync.Map

func packagesUsedBy(shim *packages.Shim) map[*types.Package]bool {
	if known, found := shimUses.Load(shim); found {
		return known.(map[*types.Package]bool)
	}
	used := map[*types.Package]bool{}
	for _, obj := range shim.Info.Uses {
		used[packageOf(obj)] = true
	}
	shimUses.Store(shim, used)
	return used
}
