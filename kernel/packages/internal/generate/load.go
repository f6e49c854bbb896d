package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"

	"golang.org/x/tools/go/packages"
)

// A target is a system that Loopbook is built for.
type target struct{ os, arch string }

func (t target) String() string { return t.os + "_" + t.arch }

var targets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

// Most files are the same for all targets, and are parsed once.
var (
	fset   = token.NewFileSet()
	parsed = map[string]*ast.File{}
)

// list finds the files of the packages that match patterns, and of their imports.
func list(t target, patterns ...string) ([]*packages.Package, error) {
	return packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps,
		Env:  append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0"),
	}, patterns...)
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// check fills in pkg's Types and Syntax. It reads declarations only, which is
// many times quicker than compiling for each target.
func check(t target, pkg *packages.Package) (*types.Package, error) {
	if pkg.PkgPath == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg.Types != nil {
		return pkg.Types, nil
	}
	if len(pkg.Errors) > 0 {
		return nil, pkg.Errors[0]
	}
	for _, name := range pkg.GoFiles {
		if parsed[name] == nil {
			file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			parsed[name] = file
		}
		pkg.Syntax = append(pkg.Syntax, parsed[name])
	}
	config := types.Config{
		IgnoreFuncBodies: true,
		Sizes:            types.SizesFor("gc", t.arch),
		Importer:         importerFunc(func(path string) (*types.Package, error) { return check(t, pkg.Imports[path]) }),
	}
	checked, err := config.Check(pkg.PkgPath, fset, pkg.Syntax, nil)
	if err != nil {
		return nil, fmt.Errorf("%s for %s: %w", pkg.PkgPath, t, err)
	}
	pkg.Types = checked
	return checked, nil
}
