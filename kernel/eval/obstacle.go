package eval

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/folder"
)

const usesSched = "it uses package sched, which exists only in cells"

// obstacle says why the cell can run only in a notebook, or returns "".
func (c *change) obstacle(declarations []*declaration) (why string) {
	pieces := slices.Clone(c.ownPieces())
	for _, d := range declarations {
		if d.variable == nil {
			pieces = append(pieces, d.piece)
		}
	}
	for _, p := range pieces {
		why = cmp.Or(why, c.obstacleIn(p, nil))
	}
	return why
}

var schedulesGoroutines = regexp.MustCompile(`\btr\.(Explore|Play)\(`)

func (c *change) obstacleIn(p *piece, sealed []string) string {
	for node := range ast.Preorder(p.declaration()) {
		name, _ := node.(*ast.Ident)
		switch f, _ := c.checked.info.Uses[name].(*types.Func); {
		case f == nil || f.Pkg() == nil || !packages.IsOurs(f.Pkg().Path()) || f.Signature().Recv() != nil:
		case f.Pkg().Name() == "sched":
			return usesSched
		case f.Pkg().Name() == "tutorial" && f.Name() == "Python":
			return "it needs the run of a Python cell"
		}
	}
	folders := os.DirFS(filepath.Join(c.session.folder, folder.Parent))
	for _, id := range exercisesIn(p.text) {
		if slices.Contains(sealed, id) || folder.Exists(folders, id) {
			return fmt.Sprintf("the exercise %s exists only in the notebook", id)
		}
	}
	for _, id := range cell.IDs(cell.HandIns(p.text)) {
		if check, _ := exercises.Folders.ReadFile(id + "/check.go"); schedulesGoroutines.Match(check) {
			return fmt.Sprintf("the check of %s uses package sched, which exists only in cells", id)
		}
	}
	return ""
}
