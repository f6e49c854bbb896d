package tutorial

import (
	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// courseAssignments reads the course's exercises from their folders.
func courseAssignments() (assignments []*assignment) {
	for _, entry := range exercises.Course {
		f, err := folder.Read(exercises.Folders, entry.ID)
		if err != nil {
			panic(err) // go generate has read the same files
		}
		assignments = append(assignments, &assignment{Exercise: exerciseIn(f, entry.Check), notebook: entry.Notebook, status: statusToDo})
	}
	return assignments
}

// exerciseIn returns the exercise that f holds. check is func Check of its check.go, or nil.
func exerciseIn(f folder.Exercise, check any) Exercise {
	e := Exercise{
		ID: f.ID, Title: f.Title, Check: check, Output: f.Output,
		Hints: f.Hints, Explanation: f.Explanation, Starter: f.Starter.Cell,
	}
	if f.PythonCheck != "" {
		e.Check = PythonCheck(f.PythonCheck)
	}
	for _, trap := range f.Traps {
		e.Traps = append(e.Traps, Trap(trap))
	}
	for _, choice := range f.Choices {
		e.Choices = append(e.Choices, Choice(choice))
	}
	if len(f.Solutions) > 0 {
		e.Solution = f.Solutions[0].Cell
	}
	for _, mistake := range f.Mistakes {
		e.Mistakes = append(e.Mistakes, Mistake{Code: mistake.Cell, Feedback: mistake.Feedback})
	}
	return e
}
