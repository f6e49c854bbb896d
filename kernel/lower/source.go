package lower

// A package that comes as source is lowered as cells are, but only as far as they reach.
//
//	g.Wait()    r1 = Wait_2(r0)    where Wait_2 is a slot, filled by the first cell that needs it
//
// Its variables are the program's. Its initialisers run once, before the next cell's.

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// libraries is a program's part of the packages that come as source.
type libraries struct {
	variables map[*types.Var]unsafe.Pointer

	mu      sync.Mutex // a stopped cell may still be in an initialiser
	started map[*types.Package]bool
	pending []initialiser
}

type initialiser struct {
	pkg  *types.Package
	slot *rt.Slot // nil if there is nothing to run
}

func isLibrary(pkg *types.Package) bool { return !isMain(pkg) && packages.LibraryOf(pkg) != nil }

// libraryOf returns the package of a function that a library declares, or nil.
func libraryOf(fn *ssa.Function) *types.Package {
	declared := outermost(fn)
	if obj := declared.Object(); obj != nil && isLibrary(obj.Pkg()) {
		return obj.Pkg()
	} else if obj == nil && declared.Pkg != nil && isLibrary(declared.Pkg.Pkg) {
		return declared.Pkg.Pkg
	}
	return nil
}

// buildPackage gives the functions of a shim or a library their bodies.
func (b *build) buildPackage(pkg *ssa.Package) {
	library := packages.LibraryOf(pkg.Pkg)
	if library != nil && !b.built[pkg] {
		b.built[pkg] = true
		files, info := b.Files, b.Info
		defer func() { b.Files, b.Info = files, info }()
		// go/ssa has taken note of the last package of literals, and would not see more in it.
		b.Files, b.Info, b.literals = library.Files, library.Info, literals{builders: b.literals.builders}
		defer b.rewrite()()
		b.addPackage(b.literals.pkg)
	}
	pkg.Build()
}

// queueInitialisers queues those of the libraries that imports lead to, in Go's order.
func (b *build) queueInitialisers(imports []*types.Package) {
	for _, pkg := range slices.SortedFunc(slices.Values(imports), func(x, y *types.Package) int { return strings.Compare(x.Path(), y.Path()) }) {
		if !isLibrary(pkg) || b.libraries.hasStarted(pkg) || slices.ContainsFunc(b.code.initialisers, func(i initialiser) bool { return i.pkg == pkg }) {
			continue
		}
		b.queueInitialisers(pkg.Imports())
		b.addPackage(pkg)
		b.buildPackage(b.ssa.Package(pkg))
		next := initialiser{pkg: pkg}
		if fn := b.ssa.Package(pkg).Func("init"); !doesNothing(fn) {
			next.slot = rt.NewSlot("", nil)
			b.define(fn, &slot{Slot: next.slot})
		}
		b.code.initialisers = append(b.code.initialisers, next)
	}
}

func (l *libraries) address(v *types.Var, layout reflect.Type) unsafe.Pointer {
	if l.variables[v] == nil {
		l.variables[v] = reflect.New(layout).UnsafePointer()
		if files := packages.LibraryOf(v.Pkg()).Embedded(v); files.IsValid() {
			forge.Store(l.variables[v], files)
		}
	}
	return l.variables[v]
}

func (l *libraries) hasStarted(pkg *types.Package) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.started[pkg]
}

func (l *libraries) add(initialisers []initialiser) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, i := range initialisers {
		l.started[i.pkg] = true
	}
	l.pending = append(l.pending, initialisers...)
}

// initialise runs what is pending. After a panic or Stop, the packages that were
// not finished are left to the next cell that names them.
func (l *libraries) initialise() {
	l.mu.Lock()
	rest := l.pending
	l.pending = nil
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, i := range rest {
			delete(l.started, i.pkg)
		}
	}()
	for ; len(rest) > 0; rest = rest[1:] {
		if rest[0].slot != nil {
			rest[0].slot.Func(reflect.TypeFor[func()]()).Interface().(func())()
		}
	}
}
