package vet_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/vet"
)

type importer struct{}

func (importer) Import(path string) (*types.Package, error) { return packages.Import(path) }

func TestMistakes(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "testdata/mistakes.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer{}, Error: func(err error) {
		if !strings.Contains(err.Error(), "declared and not used") {
			t.Error(err)
		}
	}}
	_, _ = config.Check("main", fset, []*ast.File{file}, info)

	got := map[int][]string{}
	note := func(pos token.Pos, text string) {
		line := fset.Position(pos).Line
		got[line] = append(got[line], text)
	}
	for _, w := range vet.Check(fset, file, info) {
		note(w.Pos, w.Message)
	}
	for n := range ast.Preorder(file) {
		if stmt, ok := n.(ast.Stmt); ok && vet.DroppedAwait(stmt, info) != nil {
			note(stmt.Pos(), "drops")
		}
	}

	for _, comment := range file.Comments[1:] {
		line, want := fset.Position(comment.Pos()).Line, strings.TrimPrefix(strings.TrimSpace(comment.Text()), "want: ")
		if len(got[line]) != 1 || !strings.Contains(got[line][0], want) {
			t.Errorf("line %d: got %q, want %q", line, got[line], want)
		}
		delete(got, line)
	}
	for line, texts := range got {
		t.Errorf("line %d: false alarm: %q", line, texts)
	}
}
