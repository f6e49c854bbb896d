package notebooks_test

import (
	"testing"

	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/mutate"
)

func TestMutants(t *testing.T) {
	for _, entry := range exercises.Course {
		e := readFolder(t, entry.ID)
		if e.Solutions == nil {
			continue
		}
		t.Run(entry.ID, func(t *testing.T) {
			needPythonFor(t, e.Starter.Cell)
			tally, err := mutate.Prove(e, newLearner(t, smallBudget).judge)
			if err != nil {
				t.Error(err)
			}
			if tally.Failed == 0 {
				t.Error("no mutant was caught, so the check has not been tested")
			}
			t.Logf("%d mutants fail, and %d are equivalent", tally.Failed, tally.Equivalent)
		})
	}
}

func (l *learner) judge(cell string) mutate.Result {
	switch _, status, failure := l.try(cell); {
	case failure != nil && (failure.Name == "compile error" || failure.Name == "SyntaxError" || failure.Name == "IndentationError"):
		return mutate.Invalid
	case status == "passed":
		return mutate.Passed
	}
	return mutate.Failed
}
