package tutorial

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/cellwatch"
)

func init() {
	report.Course = func() (course []report.Exercise) {
		for _, a := range courseAssignments() {
			course = append(course, a.describe())
		}
		return course
	}
}

// tell records e for the board, if the learner has joined one.
func (a *assignment) tell(e report.Event) {
	if report.Record != nil {
		e.Exercise = a.describe()
		report.Record(e)
	}
}

var boardNotice sync.Once

// tellVerdict records v, and has the kernel's first card say so.
func (a *assignment) tellVerdict(v *verdict) {
	if report.Record == nil {
		return
	}
	if v.cause.Kind != report.BrokenCell { // which has no card
		boardNotice.Do(func() {
			v.say("Your instructor's board is told your name, verdicts, guesses and the help that you take, but never your code.")
		})
	}
	cell := strings.TrimSpace(cellwatch.Source())
	e := report.Event{Status: string(v.status), Guess: v.guess, Cause: v.cause}
	if !slices.Contains(a.cellsJudged, cell) {
		e.Edited = len(a.cellsJudged) > 0
		a.cellsJudged = append(a.cellsJudged, cell)
	}
	// Only the course's checks in Go are known to keep an answer's values out of their words.
	if check, isPython := a.Check.(PythonCheck); isPython || a.notebook == "" {
		source := string(check) + "\n" + a.definedBy
		e.Cause.Words, e.Cause.Likely = asWritten(e.Cause.Words, source), asWritten(e.Cause.Likely, source)
	}
	switch {
	case v.status == statusFailed && v.cause.Kind != report.BrokenCell && a.isUntouched(cell):
		e = report.Event{Status: report.ToDo} // a starter that does not call ToDo
	case v.status == statusToDo && a.Check != nil && len(a.cellsJudged) > 2 && !a.isUntouched(cell):
		e.Cause.Kind = report.Unwritten
	}
	a.tell(e)
}

// declaringCells has, for a function's name, the cell that last declared it.
var declaringCells sync.Map

func noteDeclarations(cell string) {
	if report.Record != nil {
		for _, name := range declaredFuncs(cell) {
			declaringCells.Store(name, strings.TrimSpace(cell))
		}
	}
}

// isUntouched reports whether cell, and those that declared the answer, are as they were handed out.
func (a *assignment) isUntouched(cell string) bool {
	return cell != "" && slices.ContainsFunc([]string{a.Starter, a.translated().Starter}, func(starter string) bool {
		isWhole := cell == strings.TrimSpace(starter)
		isChanged := func(name string) bool {
			if declaring, known := declaringCells.Load(name); known {
				return !strings.Contains(starter, declaring.(string))
			}
			return !isWhole || !strings.Contains(cell, "func")
		}
		return (isWhole || a.answerFuncs != nil && strings.Contains(starter, cell)) && !slices.ContainsFunc(a.answerFuncs, isChanged)
	})
}

func (a *assignment) describe() report.Exercise {
	e := report.Exercise{ID: a.ID, Title: a.Title, Notebook: a.notebook, Kind: report.Code}
	if a.notebook == "" {
		e.Own, e.Place = true, slices.Index(listedInNotebook(), a.ID)+1
		if path := os.Getenv(cellwatch.NotebookVariable); strings.HasSuffix(path, ".ipynb") {
			e.Notebook = strings.TrimSuffix(filepath.Base(path), ".ipynb")
		}
	}
	switch a.judgedBy() {
	case byPredict:
		e.Kind, e.Answers = report.Prediction, []report.Answer{{Guess: strings.Join(a.Output, "\n"), Right: true}}
		for _, trap := range a.Traps {
			lines, _ := readGuess(trap.Guess, a.Output)
			e.Answers = append(e.Answers, report.Answer{Guess: strings.Join(lines, "\n"), Why: trap.Why})
		}
	case byAnswer:
		e.Kind = report.Question
		for i, c := range a.Choices {
			e.Answers = append(e.Answers, report.Answer{Guess: choiceLetters[i : i+1], Text: c.Text, Why: c.Why, Right: c.Right})
		}
	}
	return e
}

var (
	stringLiteral = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	// A placeholder is a verb of package fmt, or a field of Python's f-strings.
	placeholder = regexp.MustCompile(`%[-+#.\d\[\]]*[a-zA-Z]|\{[^{}]*\}`)
)

// asWritten returns the string literal of source from which text was made, with
// "…" in place of what was put into it, or "" if there is none. So a check that
// builds its words from an answer's output gives none of that to the board.
func asWritten(text, source string) (best string) {
	for _, quoted := range stringLiteral.FindAllString(source, -1) {
		literal, err := strconv.Unquote(quoted)
		if err != nil || text == "" {
			continue
		}
		if literal == text {
			return literal
		}
		fixed := placeholder.Split(literal, -1)
		if outline := strings.Join(fixed, "…"); len(outline) > len(best) && len(bareWords(outline)) > 3 && beginsWithAll(text, fixed) {
			best = outline
			if !strings.HasSuffix(text, fixed[len(fixed)-1]) {
				best += "…"
			}
		}
	}
	return best
}

// beginsWithAll reports whether text begins with the first of parts, and has the others in order.
func beginsWithAll(text string, parts []string) bool {
	text, found := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1:] {
		if found {
			_, text, found = strings.Cut(text, part)
		}
	}
	return found
}
