package notebook

import (
	"fmt"
	"slices"
	"strings"
)

// A scoreSheet has a score for each exercise of a notebook, in one run.
type scoreSheet struct {
	notebook *Notebook
	closed   bool     // a course says which exercises there are
	expected []string // those that are listed or defined
	scores   []*score
	index    map[string]*score
	unknown  []stray
}

type score struct {
	Row
	step  int // of the cell that gave the verdict, among those that were run
	notes []string
}

// A stray is a handed-in ID that no exercise has.
type stray struct {
	id   string
	cell int
}

// newScoreSheet lists the exercises of authority beforehand, so that one that never runs has a row.
func newScoreSheet(n, authority *Notebook) *scoreSheet {
	sheet := &scoreSheet{notebook: n, index: map[string]*score{}, expected: authority.listed()}
	for _, c := range authority.cells {
		sheet.expected = union(sheet.expected, c.defines())
	}
	ids := authority.Exercises()
	if n != authority {
		ids = sheet.expected
	}
	for _, id := range ids {
		sheet.scoreOf(id)
	}
	// An exercise whose ID is computed shows itself only by reporting.
	sheet.closed = n != authority && !slices.ContainsFunc(authority.cells, func(c cell) bool { return c.isDefinition() && c.defines() == nil })
	return sheet
}

// scoreOf returns nil for an exercise that may not have a row.
func (s *scoreSheet) scoreOf(id string) *score {
	if s.index[id] == nil && !s.closed && len(s.scores) < maxExercises {
		s.index[id] = &score{Row: Row{Notebook: s.notebook.Path, Exercise: id, Status: NotRun}}
		s.scores = append(s.scores, s.index[id])
	}
	return s.index[id]
}

// record takes in an attempt at the cell c, which is In[i+1]. It returns the scores that it set.
func (s *scoreSheet) record(c cell, step, i int, a Attempt) (set []*score) {
	for _, v := range a.Verdicts {
		if row := s.scoreOf(v.Exercise); row != nil && step >= row.step {
			row.Status, row.Passed, row.Message, row.step = v.Status, v.Status == Passed, v.Message, step
			set = append(set, row)
		}
	}
	for _, id := range a.Unknown {
		if slices.Contains(c.handsIn(), id) {
			s.unknown = append(s.unknown, stray{id, i + 1})
		}
	}
	if a.Failure != nil {
		s.explain(c, a.Reason)
	}
	return set
}

// explain gives the reason why the exercises of a cell did not report.
func (s *scoreSheet) explain(c cell, reason string) {
	for _, id := range union(c.handsIn(), c.defines()) {
		if row := s.index[id]; row != nil && row.Status == NotRun {
			row.Message = reason
		}
	}
}

// explainUnknown gives a reason to each exercise that has neither that nor a verdict.
func (s *scoreSheet) explainUnknown() {
	var handedIn []string
	for _, c := range s.notebook.cells {
		handedIn = union(handedIn, c.handsIn())
	}
	mistyped := slices.DeleteFunc(slices.Clone(s.unknown), func(u stray) bool { return slices.Contains(s.expected, u.id) })
	missing := false
	for _, row := range s.scores {
		at := slices.IndexFunc(s.unknown, func(u stray) bool { return u.id == row.Exercise })
		switch {
		case row.Status != NotRun || row.Message != "":
		case at >= 0 && slices.Contains(s.expected, row.Exercise):
			row.Message = fmt.Sprintf("In[%d] hands it in, but the cell that defines it was deleted or changed; grade with --course", s.unknown[at].cell)
		case at >= 0:
			row.Message = fmt.Sprintf("In[%d] hands it in, but no exercise has this ID: it is mistyped, or the cell that defines it was deleted", s.unknown[at].cell)
		case slices.Contains(handedIn, row.Exercise):
			row.Message = "the call that hands it in was not reached"
		default:
			row.Message, missing = "no cell hands it in", true
			for _, u := range mistyped {
				row.Message += fmt.Sprintf("; In[%d] hands in %q, and no exercise has that ID", u.cell, u.id)
			}
		}
	}
	if missing { // its row tells of the mistyped IDs, which are no exercises of the class
		s.scores = slices.DeleteFunc(s.scores, func(row *score) bool {
			return row.Status == NotRun && slices.ContainsFunc(mistyped, func(u stray) bool { return u.id == row.Exercise })
		})
	}
}

func (s *scoreSheet) rows() (rows []Row) {
	for _, row := range s.scores {
		if row.Note = strings.Join(row.notes, " "); row.Note != "" {
			row.Message = strings.TrimSpace(sentence(row.Message) + " " + row.Note)
		}
		rows = append(rows, row.Row)
	}
	return rows
}

// sentence ends text with a full stop, if it has no such mark.
func sentence(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}
