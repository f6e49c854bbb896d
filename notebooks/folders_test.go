package notebooks_test

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"slices"
	"testing"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/folder"
)

type cellImporter struct{}

func (cellImporter) Import(path string) (*types.Package, error) { return packages.Import(path) }

// The go command skips these files, and a cell forgives what a compiler does not.
func TestEachFileOfAnExerciseIsAFormattedProgram(t *testing.T) {
	for _, entry := range exercises.Course {
		e := readFolder(t, entry.ID)
		programs := append(e.Solutions, e.Starter)
		for _, mistake := range e.Mistakes {
			programs = append(programs, mistake.Program)
		}
		for _, p := range programs {
			if folder.IsPython(p.File) {
				continue
			}
			if err := compile(p); err != nil {
				t.Error(err)
			}
			if formatted, _ := format.Source([]byte(p.Source)); string(formatted) != p.Source {
				t.Errorf("%s needs gofmt", p.File)
			}
		}
	}
}

func compile(p folder.Program) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, p.File, p.Source, 0)
	if err == nil {
		_, err = (&types.Config{Importer: cellImporter{}}).Check("main", files, []*ast.File{file}, nil)
	}
	return err
}

// A check that has met only its author's answer may ask for more than the page does.
func TestEachExerciseInCodeHasThreeMoreRightAnswers(t *testing.T) {
	for _, entry := range exercises.Course {
		if entry.Check == nil {
			continue
		}
		distinct := map[string]bool{}
		for _, solution := range readFolder(t, entry.ID).Solutions {
			distinct[solution.Cell] = true
		}
		if others := len(distinct) - 1; others < 3 {
			t.Errorf("%s/solutions has %d right answers that differ from solution.go and from each other, and needs 3", entry.ID, others)
		}
	}
}

func TestEveryFolderIsInANotebook(t *testing.T) {
	folders, err := fs.ReadDir(exercises.Folders, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range folders {
		if !slices.ContainsFunc(exercises.Course, func(e exercises.Entry) bool { return e.ID == f.Name() }) {
			t.Errorf("%s is in no notebook: give it a cell, and run go generate ./tutorial/exercises", f.Name())
		}
	}
}
