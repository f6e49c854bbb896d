package packages

import (
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func mustImport(t testing.TB, path string) *types.Package {
	t.Helper()
	pkg, err := Import(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func isGeneric(object types.Object) bool {
	generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList })
	return ok && generic.TypeParams().Len() > 0
}

// Every exported name is compiled in, or is declared by a shim as the library declares it.
func TestEveryNameCanBeUsed(t *testing.T) {
	for _, path := range Paths() {
		if path == "unsafe" {
			continue
		}
		pkg := mustImport(t, path)
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			if ShimOf(pkg) != nil && object.Pkg() == pkg {
				original := compiled[path].Scope().Lookup(name)
				if original == nil {
					t.Errorf("%s.%s is missing from the type data: run go generate", path, name)
				} else if got, want := describe(object), describe(original); got != want && tableOf(path).Typed == nil {
					t.Errorf("the shim has %s\nthe library has %s", got, want)
				}
				continue
			}
			found := true
			switch object.(type) {
			case *types.Func, *types.Var:
				_, found = Value(path, name)
			case *types.TypeName:
				_, found = Type(path, name)
				constraint, _ := object.Type().Underlying().(*types.Interface)
				found = found || path == "iter" && isGeneric(object) || constraint != nil && !constraint.IsMethodSet()
			}
			if !found {
				t.Errorf("%s.%s has neither a symbol nor a shim", path, name)
			}
		}
	}
}

// onlyWithTheDatasRelease skips a test of the library's private parts, which later
// releases change. Package lower tests that the data serves those too.
func onlyWithTheDatasRelease(t *testing.T) {
	if !strings.HasPrefix(runtime.Version(), "go1.26") {
		t.Skip("the type data is from Go 1.26")
	}
}

// The type data must not lag behind the code.
func TestTypeDataHasTheCompiledFields(t *testing.T) {
	onlyWithTheDatasRelease(t)
	for _, path := range Paths() {
		scope := mustImport(t, path).Scope()
		for _, name := range scope.Names() {
			compiled, found := Type(path, name)
			object := scope.Lookup(name)
			fields, isStruct := object.Type().Underlying().(*types.Struct)
			if _, isType := object.(*types.TypeName); !isType || !found || !isStruct {
				continue
			}
			var described, actual []string
			for field := range fields.Fields() {
				described = append(described, field.Name())
			}
			for field := range compiled.Fields() {
				actual = append(actual, field.Name)
			}
			if !slices.Equal(described, actual) {
				t.Errorf("%s.%s has the fields %v, not %v: run go generate", path, name, actual, described)
			}
		}
	}
}

func describe(object types.Object) string {
	named, ok := object.Type().(*types.Named)
	if !ok {
		return object.String()
	}
	return types.NewMethodSet(types.NewPointer(named)).String()
}

// Every named type that exported functions, methods and fields mention has a run-time type.
func TestTypeFindsHiddenTypes(t *testing.T) {
	onlyWithTheDatasRelease(t)
	seen := map[types.Type]bool{}
	var visit func(types.Type)
	visit = func(typ types.Type) {
		if typ = types.Unalias(typ); seen[typ] {
			return
		}
		seen[typ] = true
		switch typ := typ.(type) {
		case *types.Named:
			object := typ.Obj()
			if object.Pkg() == nil || typ.TypeParams().Len() > 0 {
				return
			}
			if native, ok := Type(object.Pkg().Path(), object.Name()); !ok || native.Name() != object.Name() {
				t.Errorf("Type finds %v for %v", native, typ)
			}
			for method := range typ.Methods() {
				if method.Exported() {
					visit(method.Type())
				}
			}
			visit(typ.Underlying())
		case *types.Struct:
			for field := range typ.Fields() {
				visit(field.Type())
			}
		case *types.Signature:
			visit(typ.Params())
			visit(typ.Results())
		case *types.Tuple:
			for v := range typ.Variables() {
				visit(v.Type())
			}
		case interface{ Elem() types.Type }:
			visit(typ.Elem())
		}
	}
	for _, path := range Paths() {
		scope := mustImport(t, path).Scope()
		for _, name := range scope.Names() {
			// The private fields of our own packages may be ahead of their type data.
			if object := scope.Lookup(name); object.Exported() && !isGeneric(object) && name != "Ordered" && !strings.HasPrefix(path, module) {
				visit(object.Type())
			}
		}
	}
	if got, _ := Type("iter", "Seq[string]"); got != reflect.TypeOf(strings.Lines("")) {
		t.Errorf("iter.Seq[string] is %v", got)
	}
}

func TestImportIsSharedAndConcurrent(t *testing.T) {
	var group sync.WaitGroup
	for _, path := range []string{"net/http", "slices", "loop", "os", "sync"} {
		group.Go(func() {
			first, err := Import(path)
			if err != nil {
				t.Error(err)
				return
			}
			if again, _ := Import(first.Path()); again != first {
				t.Errorf("%s was loaded twice", path)
			}
		})
	}
	group.Wait()
}

func TestRefusals(t *testing.T) {
	for path, want := range map[string]string{
		"example.com/mine": "not loaded",
		"C":                "cgo",
		"internal/abi":     "internal package",
		"expvar":           "handlers",
		"json":             `did you mean "encoding/json"`,
		"asyncio":          "not in the standard library",
		"":                 "not in the standard library",
	} {
		if _, err := Import(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Import(%q): %v, want %q", path, err, want)
		}
	}
}

func TestPathOf(t *testing.T) {
	for name, want := range map[string]string{
		"rand": "math/rand", "template": "text/template", "json": "encoding/json", "loop": module + "loop", "native": "", "v2": "",
	} {
		if got, _ := PathOf(name); got != want {
			t.Errorf("PathOf(%q) = %q, want %q", name, got, want)
		}
	}
	for _, name := range Names() {
		path, _ := PathOf(name)
		if got := mustImport(t, path).Name(); got != name {
			t.Errorf("%s is called %s, not %s", path, got, name)
		}
	}
}
