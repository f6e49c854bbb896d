package lower

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/loop"
)

type importer struct{}

func (importer) Import(path string) (*types.Package, error) { return packages.Import(path) }

// checked returns declarations as a Source. They may call see(values ...any), which adds to seen.
func checked(t *testing.T, declarations string, seen *[]any) Source {
	t.Helper()
	text := "package main;" + declarations + "\nfunc see(values ...any)"
	file, err := parser.ParseFile(packages.Fset, "", text, 0)
	if err != nil {
		t.Fatal(err)
	}
	source := Source{
		Package: types.NewPackage("main", "main"), Files: []*ast.File{file}, Entry: "run",
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
		},
		Position: func(pos token.Pos) loop.Position {
			return loop.Position{File: "test", Line: packages.Fset.Position(pos).Line}
		},
		Storage: variables{}.storage,
		Binding: func(types.Object) *rt.Binding { return nil },
		Retired: func(*rt.Binding) bool { return false },
		Stopped: func() bool { return false },
		Hooks:   map[string]any{"see": func(values ...any) { *seen = append(*seen, values...) }},
	}
	config := &types.Config{GoVersion: "go1.26", Importer: importer{}}
	if err := types.NewChecker(config, packages.Fset, source.Package, source.Info).Files(source.Files); err != nil {
		t.Fatal(err)
	}
	return source
}

// variables holds those of package main, by name.
type variables map[string]*rt.Variable

func (all variables) storage(v *types.Var, t *forge.Type) (*rt.Variable, unsafe.Pointer) {
	if !isMain(v.Pkg()) {
		return nil, nil
	}
	if all[v.Name()] == nil {
		all[v.Name()] = rt.NewVariable(t.Layout())
	}
	return all[v.Name()], all[v.Name()].Address()
}

func lowered(t *testing.T, p *Program, source Source) *Code {
	t.Helper()
	code, err := p.Lower(source)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func endingOf(t *testing.T, p *Program, source Source) *rt.Ending {
	t.Helper()
	code := lowered(t, p, source)
	if err := code.Load(); err != nil {
		t.Fatal(err)
	}
	code.Install()
	return rt.NewScope().Run(code.Run)
}

func execute(t *testing.T, p *Program, source Source) {
	t.Helper()
	if ending := endingOf(t, p, source); ending != nil {
		t.Fatal(ending.Message)
	}
}

// run runs func run of the declarations, and returns what it gave to see.
func run(t *testing.T, p *Program, declarations string) (seen []any) {
	t.Helper()
	execute(t, p, checked(t, declarations, &seen))
	return seen
}

// expect compares what a program sees with values that the compiler has worked out.
func expect(t *testing.T, declarations string, want ...any) {
	t.Helper()
	spell := func(values []any) (text string) {
		for _, v := range values {
			text += fmt.Sprintf("%T(%[1]v) ", v)
		}
		return text
	}
	if got, want := spell(run(t, NewProgram(), declarations)), spell(want); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// describer returns a build that can describe types, and nothing else.
func describer() *build {
	return &build{
		Program: NewProgram(), ssa: ssa.NewProgram(packages.Fset, 0),
		known: map[types.Type]*forge.Type{}, visited: map[*forge.Type]bool{}, hashes: map[*types.TypeName]string{},
	}
}
