package course

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/tutorial"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// printExercise runs apart from the notebook, whose cells may have taken any name.
const printExercise = `{
	e, _ := tutorial.Lookup(%q)
	e.Check = nil
	data, _ := json.Marshal(e)
	fmt.Print(string(data))
}`

// lookUp asks a worker for an exercise that one of its cells gave to tutorial.Define.
func lookUp(ctx context.Context, worker *notebook.Scratch, id string) (e folder.Exercise, err error) {
	a := worker.Try(ctx, cell.Sealed{Source: fmt.Sprintf(printExercise, id), File: "lookup"}.Cell())
	var defined tutorial.Exercise
	if err := json.NewDecoder(strings.NewReader(a.Text)).Decode(&defined); err != nil {
		return e, fmt.Errorf("its definition cannot be read: %w\n%s", err, shown(a))
	}
	e = folder.Exercise{ID: id, Texts: folder.Texts{Hints: defined.Hints, Explanation: defined.Explanation, Output: defined.Output}}
	for _, trap := range defined.Traps {
		e.Traps = append(e.Traps, folder.Trap(trap))
	}
	for _, choice := range defined.Choices {
		e.Choices = append(e.Choices, folder.Choice(choice))
	}
	if defined.Solution != "" {
		e.Solutions = []folder.Program{programOf(id+"'s Solution", defined.Solution)}
	}
	for i, mistake := range defined.Mistakes {
		e.Mistakes = append(e.Mistakes, folder.Mistake{Program: programOf(fmt.Sprintf("%s's mistake %d", id, i+1), mistake.Code), Feedback: mistake.Feedback})
	}
	return e, nil
}

// programOf returns the program that stands for a cell, so that it can be mutated.
func programOf(name, source string) folder.Program {
	if code, isPython := strings.CutPrefix(strings.TrimSpace(source), "%%python\n"); isPython {
		return folder.Program{File: name + ".py", Source: code, Cell: source}
	}
	var declarations, statements string
	for _, p := range cell.Pieces(source) {
		if p.Kind == cell.Statement {
			statements += p.Text + "\n"
		} else if p.Kind != cell.Package {
			declarations += p.Text + "\n"
		}
	}
	return folder.Program{File: name, Source: "package main; " + declarations + "func main() {\n" + statements + "}\n", Cell: source}
}
