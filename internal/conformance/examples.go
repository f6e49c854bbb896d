package main

import (
	"go/ast"
	"go/build"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages"
)

// examplePrograms returns the standard library's examples that state their
// output, each as the whole program that the library's documentation shows.
func examplePrograms() ([]*program, error) {
	root, err := goroot()
	if err != nil {
		return nil, err
	}
	var programs []*program
	for _, path := range packages.Paths() {
		pkg, err := build.ImportDir(filepath.Join(root, "src", path), 0)
		if err != nil {
			continue // one of Loopbook's own
		}
		found, err := examplesOf(path, pkg)
		if err != nil {
			return nil, err
		}
		programs = append(programs, found...)
	}
	return programs, nil
}

func examplesOf(path string, pkg *build.Package) ([]*program, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range pkg.XTestGoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(pkg.Dir, name), nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	var programs []*program
	for _, example := range doc.Examples(files...) {
		if example.Play == nil || example.Output == "" && !example.EmptyOutput {
			continue
		}
		var source strings.Builder
		if err := format.Node(&source, fset, example.Play); err != nil {
			return nil, err
		}
		p := &program{
			name:       path + ".Example" + example.Name,
			group:      grouped("examples", source.String()),
			cells:      []string{source.String()},
			dir:        pkg.Dir, // some read the package's files
			want:       strings.ReplaceAll(example.Output, pkg.Name+"_test.", "main."),
			stdoutOnly: true,
			normalise:  strings.TrimSpace,
		}
		if example.Unordered {
			p.normalise = sortLines
		}
		if reachesOutside(source.String()) {
			p.skip = "it starts another program or uses the network"
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func sortLines(text string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(strings.TrimSpace(text), "\n")), "\n")
}
