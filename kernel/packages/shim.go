package packages

import (
	"embed"
	"go/ast"
	"go/parser"
	"go/types"
	"io/fs"
	"path"

	"github.com/loopbook/loopbook/kernel/packages/internal/tables"
)

// A Shim is the checked source of a package's generic declarations.
//
// Its Package is a facade: it has the path and name of the compiled package, and
// holds that one's objects, unchanged, beside those that Files declare. The
// compiled package is among its imports.
type Shim struct {
	Package *types.Package
	Files   []*ast.File
	Info    *types.Info
}

// Each shim is also an ordinary package, so that tests can compare it with the
// library. One that imports the path which it stands for gets the compiled package.
//
//go:embed shim/*/typed*.go
var shimSource embed.FS

var shims = map[*types.Package]*Shim{}

// ShimOf returns the source of a package from [Import], or nil if it has none.
// For a [Library] that is all of it.
func ShimOf(pkg *types.Package) *Shim {
	mu.Lock()
	defer mu.Unlock()
	return shims[pkg]
}

// genericSource returns the directory of a package's generic source, or nil.
func genericSource(table *tables.Package) fs.FS {
	if table.Typed != nil {
		return table.Typed
	}
	switch table.Path {
	case "cmp", "crypto/hkdf", "crypto/pbkdf2", "database/sql", "errors", "hash/maphash", "iter", "maps",
		"math/rand/v2", "reflect", "runtime", "slices", "sync", "sync/atomic", "unique", "weak":
		dir, _ := fs.Sub(shimSource, "shim/"+nameOf(table.Path)) // fails only on a malformed name
		return dir
	}
	return nil
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func newFacade(native *types.Package, source fs.FS) (*types.Package, error) {
	files, err := parseAll(source, native.Path())
	if err != nil {
		return nil, err
	}
	facade := types.NewPackage(native.Path(), native.Name())
	declared := declaredNames(files)
	for _, name := range native.Scope().Names() {
		if ast.IsExported(name) && !declared[name] && name != "TypedSource" {
			facade.Scope().Insert(native.Scope().Lookup(name))
		}
	}
	facade.SetImports([]*types.Package{native})
	config := &types.Config{
		GoVersion: "go1.26",
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if path == native.Path() {
				return native, nil
			}
			return importLocked(path)
		}),
	}
	info := newInfo()
	if err := types.NewChecker(config, Fset, facade, info).Files(files); err != nil {
		return nil, err
	}
	shims[facade] = &Shim{facade, files, info}
	return facade, nil
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

func parseAll(source fs.FS, importPath string) ([]*ast.File, error) {
	entries, err := fs.ReadDir(source, ".")
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, entry := range entries {
		text, err := fs.ReadFile(source, entry.Name())
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(Fset, path.Join(importPath, entry.Name()), text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func declaredNames(files []*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if node.Recv == nil {
					names[node.Name.Name] = true
				}
			case *ast.TypeSpec:
				names[node.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names[name.Name] = true
				}
			}
			return false
		})
	}
	return names
}
