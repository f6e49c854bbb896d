package lower

import (
	"go/types"
	"reflect"
	"slices"
	"testing"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// The library's type data is from one release of Go, and its code from the one that builds this.
func TestEveryLibraryTypeIsLaidOutAsCompiled(t *testing.T) {
	b := describer()
	for _, path := range packages.Paths() {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			obj := pkg.Scope().Lookup(name)
			if !obj.Exported() {
				continue
			}
			if value, found := packages.Value(path, name); found {
				compiled := value.Type()
				if _, isVar := obj.(*types.Var); isVar {
					compiled = compiled.Elem()
				}
				if layout := b.layoutOf(obj.Type()); !laidOutAlike(layout, compiled) {
					t.Errorf("%s.%s is a %v, laid out as %v", path, name, compiled, layout)
				}
			} else if _, found := packages.Type(path, name); found {
				b.typeOf(obj.Type())
			}
		}
	}
	compared := 0
	for checked, described := range b.known {
		named, ok := checked.(*types.Named)
		if !ok || named.Obj().Pkg() == nil || named.TypeArgs() != nil || packages.ShimOf(named.Obj().Pkg()) != nil {
			continue
		}
		if described.Native == nil {
			t.Errorf("%v is not found in this build", named)
			continue
		}
		compared++
		compiled, layout := described.Native, described.Layout()
		if !laidOutAlike(layout, compiled) {
			t.Errorf("%v is laid out as %v", compiled, layout)
			continue
		}
		for i, field := range described.Fields {
			if field.Type == nil {
				continue
			}
			ours, found := layout.FieldByName(forge.FieldName(i))
			if theirs, _ := compiled.FieldByName(field.Name); !found || ours.Offset != theirs.Offset || !laidOutAlike(ours.Type, theirs.Type) {
				t.Errorf("%v has no field %s where cells look for it", compiled, field.Name)
			}
		}
		if iface, ok := checked.Underlying().(*types.Interface); ok {
			sameName := func(m *types.Func, r reflect.Method) bool { return m.Name() == r.Name }
			if !slices.EqualFunc(sortedMethods(iface), slices.Collect(compiled.Methods()), sameName) {
				t.Errorf("%v has other methods than cells know of", compiled)
			}
		}
	}
	if compared < 1000 {
		t.Errorf("only %d types were compared", compared)
	}
}

func laidOutAlike(layout, compiled reflect.Type) bool {
	switch kind := compiled.Kind(); {
	case layout.Size() != compiled.Size() || layout.Align() != compiled.Align():
		return false
	case kind == reflect.Interface:
		return true
	case kind != layout.Kind():
		return false
	case kind == reflect.Func:
		return slices.EqualFunc(slices.Collect(layout.Ins()), slices.Collect(compiled.Ins()), laidOutAlike) &&
			slices.EqualFunc(slices.Collect(layout.Outs()), slices.Collect(compiled.Outs()), laidOutAlike)
	}
	return true
}

func TestATypeIsTheSameUntilItsDefinitionChanges(t *testing.T) {
	const use = "\nfunc run() { see(T{}) }"
	p := NewProgram()
	first := reflect.TypeOf(run(t, p, "type Part int; type T struct{ p []Part }"+use)[0])
	for declarations, same := range map[string]bool{
		"type Part int; type T struct{ p []Part }":                      true,
		"type T struct{ p []Other }; type Other = Part; type Part int":  true,
		"type Part int; type T struct{ p []Part }; func (T) M() {}":     true,
		"type Part int; type T struct{ p []Part }; func (*Part) M() {}": true,
		"type Part uint; type T struct{ p []Part }":                     false,
		"type Part int; type T struct{ q []Part }":                      false,
		"type Part int; type T struct{ p []Part `tag` }":                false,
	} {
		if got := reflect.TypeOf(run(t, p, declarations+use)[0]) == first; got != same {
			t.Errorf("%s: being the same type is %t", declarations, got)
		}
	}
}

func TestTypesAreSpeltAsTheCompilerDoes(t *testing.T) {
	seen := run(t, NewProgram(), `import ("io"; "time")
		type Pair[K, V any] struct{}
		type Stock map[string]int
		func run() {
			type Local struct{}
			see(Stock{}, Pair[Stock, *time.Time]{}, Local{}, struct{ io.Reader; n int }{}, []interface{ b(); A(...int) }{}, make(<-chan Stock))
		}`)
	for i, want := range []string{
		"main.Stock", "main.Pair[main.Stock,*time.Time]", "main.Local", "struct { io.Reader; n int }", "[]interface { A(...int); main.b() }", "<-chan main.Stock",
	} {
		if got := reflect.TypeOf(seen[i]).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEachInstanceHasItsOwnLocalType(t *testing.T) {
	expect(t, `func local[T any]() any { type L struct{}; return L{} }
		func run() { see(local[int]() == local[int](), local[int]() == local[bool]()) }`, true, false)
}
