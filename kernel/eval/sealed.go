package eval

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/tutorial/folder"
)

func (s *Session) runSealed(scope *rt.Scope, from *origin) Outcome {
	sealed, err := cell.Unseal(from.text)
	if err != nil {
		return Outcome{Failure: plainFailure("error", err.Error())}
	}
	cellwatch.Sealed.Store(true)
	defer cellwatch.Sealed.Store(false)
	defer cellwatch.SetSource(cellwatch.SetSource(sealed.Source))
	if sealed.File == "" {
		return s.runMagic(scope, newOrigin(from.name, cell.Clean(sealed.Source), 1))
	}
	config := s.config
	config.Journal = nil
	return New(config).runGo(scope, newOrigin(sealed.File, cell.Clean(sealed.Source), 1))
}

// Seal returns the cell that defines the exercise of a folder.
func Seal(e folder.Exercise) string {
	file := e.ID + "/check.go"
	if e.Check == "" {
		file = e.ID + "/exercise.toml"
	}
	return cell.Sealed{Source: e.Definition(), File: file, Exercises: []string{e.ID}}.Cell()
}

// defineFromFolders lets instructors work in their own notebooks, which have no
// sealed cells: an exercise that source names is read from its folder, if it has
// one beside the notebook, and again after each change there.
func (s *Session) defineFromFolders(source string) *Failure {
	if !strings.Contains(source, "tutorial.") {
		return nil
	}
	folders := os.DirFS(filepath.Join(s.folder, folder.Parent))
	for _, id := range exercisesIn(source) {
		if !folder.Exists(folders, id) {
			continue
		}
		e, err := folder.Read(folders, id)
		if err != nil {
			return plainFailure("error", folder.Parent+": "+err.Error())
		}
		if sealed := Seal(e); s.fromFolders[id] != sealed {
			if failure := s.Run(Cell{Source: sealed}).Failure; failure != nil {
				return failure
			}
			s.fromFolders[id] = sealed
		}
	}
	return nil
}

func exercisesIn(source string) []string {
	return cell.IDs(cell.TutorialCalls(source, "Check", "Predict", "Answer", "Hint", "Solution", "Starter"))
}
