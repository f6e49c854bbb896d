package generator

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/packages"
)

type importer struct{}

func (importer) Import(path string) (*types.Package, error) { return packages.Import(path) }

func TestProgramsAreValidGo(t *testing.T) {
	for seed := range uint64(100) {
		source := Batch([]*Program{New(seed)})
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "", source, 0)
		if err != nil {
			t.Errorf("seed %d: %v\n%s", seed, err, strings.Split(source, "\n")[err.(scanner.ErrorList)[0].Pos.Line-1])
			continue
		}
		if _, err := (&types.Config{Importer: importer{}}).Check("main", fset, []*ast.File{file}, nil); err != nil {
			line := fset.Position(err.(types.Error).Pos).Line
			t.Errorf("seed %d: %v\n%s", seed, err, strings.Split(source, "\n")[line-1])
		}
	}
}

func TestSeedDecidesProgram(t *testing.T) {
	if !slices.Equal(New(5).Cells(), New(5).Cells()) {
		t.Error("one seed gave two programs")
	}
}
