package notebooks_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/folder"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// smallBudget makes an endless loop cheap. Every right answer must fit in it.
var smallBudget = fmt.Sprint(trial.StepsVariable, "=", 400_000)

// An answer is a line of testdata/answers.jsonl. Its verdict is model-labelled.
type answer struct {
	Name, Exercise, Cell string
	Right                bool
	Why                  string
	Cause                string // part of the likely cause; without it, the card may name none
	Shows                string // part of the card
}

func readAnswers(t *testing.T) map[string][]answer {
	t.Helper()
	data, err := os.ReadFile("testdata/answers.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string][]answer{}
	for line := range bytes.Lines(data) {
		var a answer
		if err := json.Unmarshal(line, &a); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		answers[a.Exercise] = append(answers[a.Exercise], a)
	}
	return answers
}

func readFolder(t *testing.T, id string) folder.Exercise {
	t.Helper()
	e, err := folder.Read(exercises.Folders, id)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// With -v, this shows every card.
func TestVerdicts(t *testing.T) {
	answers := readAnswers(t)
	for _, entry := range exercises.Course {
		all := answers[entry.ID]
		delete(answers, entry.ID)
		e := readFolder(t, entry.ID)
		for _, solution := range e.Solutions {
			all = append(all, answer{Name: solution.File, Cell: solution.Cell, Right: true})
		}
		for _, mistake := range e.Mistakes {
			_, cause, _ := strings.Cut(mistake.Feedback, likelyCause)
			all = append(all, answer{Name: mistake.File, Cell: mistake.Cell, Cause: cause, Shows: mistake.Feedback})
		}
		if len(all) == 0 {
			continue
		}
		t.Run(entry.ID, func(t *testing.T) {
			needPythonFor(t, e.Starter.Cell)
			l := newLearner(t, smallBudget)
			_, main, _ := strings.Cut(e.Starter.Source, "\nfunc main()")
			_, earlierCells, _ := strings.Cut(main, "\n}")
			l.expect(earlierCells, "")
			for _, a := range all {
				l.expectVerdict(a)
			}
		})
	}
	for id := range answers {
		t.Errorf("there are answers to %s, which is no exercise", id)
	}
}

const likelyCause = "Likely cause: "

var (
	internals   = regexp.MustCompile(`\.go:\d+|reflect\.|yaegi|<loopbook|the check has ended`)
	needsLine   = regexp.MustCompile(`panic|deadlock|still running after|never woken`)
	learnerLine = regexp.MustCompile(`In\[\d+\]:\d+`)
)

func (l *learner) expectVerdict(a answer) {
	l.t.Helper()
	card, status, failure := l.try(a.Cell)
	if failure != nil {
		l.t.Errorf("%s failed its cell:\n%s", a.Name, strings.Join(failure.Traceback, "\n"))
		return
	}
	_, cause, _ := strings.Cut(card, likelyCause)
	var fault string
	switch {
	case status != map[bool]string{true: "passed", false: "failed"}[a.Right]:
		fault = "has the wrong verdict. " + a.Why
	case !strings.Contains(card, a.Shows):
		fault = fmt.Sprintf("is not told %q", a.Shows)
	case !strings.Contains(cause, a.Cause) || a.Cause == "" && cause != "":
		fault = fmt.Sprintf("must be given the cause %q", a.Cause)
	case internals.MatchString(card):
		fault = "is shown the kernel's insides"
	case !a.Right && needsLine.MatchString(card) && !learnerLine.MatchString(card):
		fault = "is not told its line"
	default:
		l.t.Logf("%s\n%s", a.Name, card)
		return
	}
	l.t.Errorf("FAULT: %s %s\n%s", a.Name, fault, card)
}
