package lower

// A function finds the notebook's variables once, when it is entered.
//
//	total++    total_1 = *home_2; if total_1 == nil { total_1 = find_3() }
//	           *total_1 = (*total_1) + 1
//
// A variable that is declared again may move, and a goroutine may keep the old one:
// see rt.Variable. A cell's own statements, and a library's variables, need no finding.
//
// yaegi folds the value of an exported variable into the code, so it gets pointers.

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A view is a way to name a variable: by a pointer, or if it is an array, by a slice.
type view struct {
	of      *ssa.Global
	isSlice bool
}

// A prologue finds the variables that a function names.
type prologue struct {
	names                    map[view]string
	declarations, statements strings.Builder
}

// global names a view of a package-level variable.
func (f *function) global(v view) string {
	if name := f.prologue.names[v]; name != "" {
		return name
	}
	variable, address := f.storageOf(v.of)
	layout := f.layoutOf(pointee(v.of.Type()))
	if variable == nil || f.isEntry() {
		return f.once(v, func() string {
			if v.isSlice {
				return f.export(v.of.Name(), reflect.SliceAt(layout.Elem(), address, layout.Len()))
			}
			return f.export(v.of.Name(), reflect.NewAt(layout, address))
		})
	}

	held, find := reflect.PointerTo(layout), any(variable.Find)
	if v.isSlice {
		length := layout.Len()
		held, find = reflect.SliceOf(layout.Elem()), func() rt.Header { return rt.Header{Data: variable.Find(), Len: length, Cap: length} }
	}
	name := f.fresh(v.of.Name())
	home := f.once([2]any{"home", v}, func() string { return f.export("home", reflect.NewAt(held, unsafe.Pointer(&variable.Home))) })
	finder := f.once([2]any{"find", v}, func() string { return f.helper("find", find, signature(nil, held)) })
	fmt.Fprintf(&f.prologue.declarations, "var %s %s\n", name, f.typeName(held))
	fmt.Fprintf(&f.prologue.statements, "%s = *%s\nif %[1]s == nil { %[1]s = %[3]s() }\n", name, home, finder)
	f.prologue.names[v] = name
	return name
}

func (f *function) isEntry() bool { return f.fn == f.main.Func("init") || f.fn == f.main.Func(f.Entry) }

func (f *function) storageOf(g *ssa.Global) (*rt.Variable, unsafe.Pointer) {
	v := g.Object().(*types.Var)
	if variable, address := f.Storage(v, f.typeOf(v.Type())); variable != nil {
		return variable, address
	}
	if isLibrary(v.Pkg()) {
		return nil, f.libraries.address(v, f.layoutOf(v.Type()))
	}
	pointer, found := packages.Value(v.Pkg().Path(), v.Name())
	if !found {
		f.refuse("%s.%s is not available in a cell", v.Pkg().Name(), v.Name())
	}
	return nil, pointer.UnsafePointer()
}
