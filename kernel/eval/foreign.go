package eval

import (
	"go/ast"
	"go/parser"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/loopbook/loopbook/kernel/packages"
)

// An importer gives the packages of a compiled cell's own, and then those of the notebook.
type importer map[string]*types.Package

func (own importer) Import(path string) (*types.Package, error) {
	if own[path] != nil {
		return own[path], nil
	}
	return packages.Import(path)
}

func (s *Session) hasImported(path string) bool {
	return slices.ContainsFunc(s.imported.Listings, func(l packages.Listing) bool { return l.Path == path })
}

// importDeclarations reads packages that only the compiler will run, which may have
// cgo or assembly. What is wrong inside them is for the compiler to say.
func (c *change) importDeclarations(listings []packages.Listing) error {
	if c.foreign == nil {
		c.foreign = importer{}
	}
	for _, listing := range listings {
		if c.foreign[listing.Path] != nil || c.session.hasImported(listing.Path) {
			continue
		}
		var files []*ast.File
		for _, name := range listing.Files {
			file, err := parser.ParseFile(packages.Fset, filepath.Join(listing.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			files, c.temporary = append(files, file), append(c.temporary, &piece{lines: packages.Fset.File(file.FileStart)})
		}
		config := &types.Config{Importer: c.foreign, FakeImportC: true, IgnoreFuncBodies: true, Error: func(error) {}}
		c.foreign[listing.Path], _ = config.Check(listing.Path, packages.Fset, files, nil)
	}
	return nil
}
