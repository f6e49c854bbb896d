package notebook

import (
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"sync"

	"github.com/loopbook/loopbook/tutorial/display"
)

// checkMIME is the type under which a check displays its result.
const checkMIME = "application/vnd.loopbook.check+json"

// maxExercises bounds the rows that one notebook can make.
const maxExercises = 10_000

// A scoreSheet has a row for each exercise of a notebook. As the worker's sink
// it hears only the checks: printed text and saved outputs count for nothing.
type scoreSheet struct {
	mu       sync.Mutex
	notebook string
	rows     []Row
	index    map[string]int
}

// newScoreSheet lists the exercises beforehand, so that one that never runs has a row.
func newScoreSheet(n *Notebook) *scoreSheet {
	sheet := &scoreSheet{notebook: n.Path, index: map[string]int{}}
	ids := stringsIn(lookup(n.root, "metadata", "loopbook", "exercises"))
	for _, c := range n.cells {
		ids = append(ids, c.exercises()...)
	}
	for _, id := range ids {
		sheet.set(id, NotRun, "its check is missing, or was not reached")
	}
	return sheet
}

func (s *scoreSheet) set(id string, status Status, message string) {
	i, listed := s.index[id]
	if !listed {
		if id == "" || len(s.rows) == maxExercises {
			return
		}
		i, s.index[id] = len(s.rows), len(s.rows)
		s.rows = append(s.rows, Row{})
	}
	s.rows[i] = Row{Notebook: s.notebook, Exercise: id, Passed: status == Passed, Status: status, Message: message}
}

// explain gives the reason why the checks of a cell did not report.
func (s *scoreSheet) explain(c cell, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range c.exercises() {
		if i, listed := s.index[id]; listed && s.rows[i].Status == NotRun {
			s.rows[i].Message = reason
		}
	}
}

func (s *scoreSheet) Show(_ string, bundle display.Bundle) {
	id, _ := lookup(bundle, checkMIME, "exercise").(string)
	status, _ := lookup(bundle, checkMIME, "status").(string)
	message, _ := lookup(bundle, checkMIME, "message").(string)
	if slices.Contains([]Status{Passed, Failed, ToDo}, Status(status)) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.set(id, Status(status), message)
	}
}

func (s *scoreSheet) Update(id string, bundle display.Bundle) { s.Show(id, bundle) }
func (s *scoreSheet) Stream(string, string)                   {}
func (s *scoreSheet) Clear(bool)                              {}

// exercises returns the IDs in calls such as tutorial.Check("id", f). It reads
// tokens, because a learner's cell need not parse.
func (c cell) exercises() []string {
	if !c.isCode() {
		return nil
	}
	source := []byte(c.source())
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var ids []string
	var before [4]string
	for {
		_, kind, text := tokens.Scan()
		if kind == token.EOF {
			return ids
		}
		isCheck := before[2] == "Check" || before[2] == "Predict" || before[2] == "Answer"
		if kind == token.STRING && isCheck && before[0]+before[1]+before[3] == "tutorial.(" {
			if id, err := strconv.Unquote(text); err == nil {
				ids = append(ids, id)
			}
		}
		if text == "" {
			text = kind.String()
		}
		before = [4]string{before[1], before[2], before[3], text}
	}
}
