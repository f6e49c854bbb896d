package eval

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/tutorial/folder"
)

func (s *Session) runSealed(scope *rt.Scope, from *origin) (outcome Outcome) {
	sealed, err := cell.Unseal(from.text)
	if err != nil {
		return Outcome{Failure: plainFailure("error", err.Error())}
	}
	if sealed.File != "" && len(sealed.Exercises) == 1 && s.defined[sealed.Exercises[0]] == sealed.Source {
		return Outcome{} // to define it again would only undo a pass
	}
	defer func() {
		for _, id := range sealed.Exercises {
			if outcome.Failure == nil {
				s.defined[id] = sealed.Source
			}
		}
	}()
	cellwatch.Sealed.Store(&cellwatch.Handout{Starters: sealed.Starters})
	defer cellwatch.Sealed.Store(nil)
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

// defineExercises defines those that source names, so that no other cell need be run first.
// An instructor's come from their folders beside the notebook, again after each change
// there. A learner's come from the notebook's sealed cells.
func (s *Session) defineExercises(source string) *Failure {
	if !strings.Contains(source, "tutorial.") {
		return nil
	}
	folders := os.DirFS(filepath.Join(s.folder, folder.Parent))
	for _, id := range exercisesIn(source) {
		var definition string
		if folder.Exists(folders, id) {
			e, err := folder.Read(folders, id)
			if err != nil {
				return plainFailure("error", folder.Parent+"/"+err.Error())
			}
			definition = Seal(e)
		} else if s.defined[id] == "" {
			for _, sealed := range s.sealedCells() {
				if slices.Contains(sealed.Exercises, id) {
					definition = sealed.Cell()
				}
			}
		}
		if definition == "" {
			continue
		}
		if failure := s.Run(Cell{Source: definition}).Failure; failure != nil {
			return failure
		}
	}
	if cell.TutorialCalls(source, "Progress") != nil {
		for _, sealed := range s.sealedCells() {
			if sealed.Exercises != nil && s.defined[sealed.Exercises[0]] == "" {
				s.Run(Cell{Source: sealed.Cell()}) // one that fails is not listed
			}
		}
	}
	return nil
}

// readSealedCells returns those of the kernel's notebook, if one is known.
func readSealedCells() (cells []cell.Sealed) {
	var notebook struct{ Cells []struct{ Source []string } }
	data, _ := os.ReadFile(os.Getenv(cellwatch.NotebookVariable))
	_ = json.Unmarshal(data, &notebook) // it reads the cells that Jupyter saved
	for _, c := range notebook.Cells {
		if source := strings.Join(c.Source, ""); cell.IsSealed(source) {
			sealed, _ := cell.Unseal(source) // a damaged one defines nothing
			cells = append(cells, sealed)
		}
	}
	return cells
}

func exercisesIn(source string) []string {
	return cell.IDs(cell.TutorialCalls(source, "Check", "Predict", "Answer", "Hint", "Solution", "Starter"))
}
