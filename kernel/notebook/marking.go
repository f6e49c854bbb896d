package notebook

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	syntax "github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// A marking is the grading of one notebook. A learner runs cells in any order, so a
// run from top to bottom is only where it begins.
type marking struct {
	Grader
	notebook *Notebook
	original *Notebook // in the course, if one was given
	notify   func(string)

	cells       []cell // those that Run All runs; cells[i] is In[i+1]
	definitions []*definition
}

func (m *marking) grade(ctx context.Context) ([]Row, error) {
	m.cells = slices.DeleteFunc(slices.Clone(m.notebook.cells), func(c cell) bool { return !c.runnable() })
	m.definitions = m.authority().definitions(m.notebook)
	var downward, asSaved []int
	for i, c := range m.cells {
		if downward = append(downward, i); c.count() > 0 {
			asSaved = append(asSaved, i)
		}
	}
	slices.SortStableFunc(asSaved, func(a, b int) int { return m.cells[a].count() - m.cells[b].count() })

	sheet, err := m.run(ctx, downward)
	if err != nil {
		return nil, err
	}
	saved := map[string]Status{}
	for _, i := range slices.Concat(downward, asSaved) {
		for _, v := range m.cells[i].savedVerdicts() {
			saved[v.Exercise] = v.Status
		}
	}
	// What was saved never makes a grade. It says when the learner's own order is worth a try.
	mayPass := func(row *score) bool {
		return !row.Passed && saved[row.Exercise] != Failed && saved[row.Exercise] != ToDo
	}
	if ctx.Err() == nil && !slices.Equal(asSaved, downward) && asSaved != nil && slices.ContainsFunc(sheet.scores, func(row *score) bool {
		return mayPass(row) && (saved[row.Exercise] == Passed || !slices.IsSorted(asSaved))
	}) {
		again, err := m.run(ctx, asSaved)
		if err != nil {
			return nil, err
		}
		for _, row := range sheet.scores {
			if other := again.index[row.Exercise]; other != nil && other.Passed && mayPass(row) {
				*row = *other
				row.notes = []string{"It passes with the cells run as their saved numbers say, but not from top to bottom."}
			}
		}
	}
	m.annotate(sheet, saved)
	return sheet.rows(), nil
}

// authority returns the notebook whose checks and list of exercises count.
func (m *marking) authority() *Notebook {
	if m.original != nil {
		return m.original
	}
	return m.notebook
}

// annotate says where a grade may not be what the learner saw.
func (m *marking) annotate(sheet *scoreSheet, saved map[string]Status) {
	for _, row := range sheet.scores {
		if m.original != nil && m.checkDiffers(row.Exercise) {
			row.notes = append(row.notes, "This copy's check is missing or changed, and the course's was used.")
		}
		if was := saved[row.Exercise]; was != "" && (was == Passed) != row.Passed {
			row.notes = append(row.notes, fmt.Sprintf("The saved output says %s, but the cells as they were saved do not give that.", was))
		}
	}
}

func (m *marking) checkDiffers(id string) bool {
	parts := func(n *Notebook) (all []string) {
		for _, c := range n.cells {
			if slices.Contains(c.defines(), id) {
				part, _ := c.definingPart()
				all = append(all, words(part))
			}
		}
		return union(all)
	}
	return !slices.Equal(parts(m.original), parts(m.notebook)) ||
		slices.ContainsFunc(m.definitions, func(d *definition) bool { return d.restore != "" && slices.Contains(d.ids, id) })
}

// furnish copies the course's files, and those beside the notebook.
func (m *marking) furnish(dir string) func(root string) error {
	return func(root string) error {
		except := ""
		if m.original != nil {
			if err := Furnished(m.Course)(root); err != nil {
				return err
			}
			except = folder.Parent // its folders would replace the course's checks
		}
		if err := copyBeside(filepath.Dir(m.notebook.Path), filepath.Join(root, dir), except); err != nil {
			m.notify(fmt.Sprintf("%s: %v.", m.notebook.Path, err))
		}
		return nil
	}
}

// run runs the cells in this order on a fresh worker. Then it goes back to those
// that lacked something, for as long as that helps.
func (m *marking) run(ctx context.Context, order []int) (*scoreSheet, error) {
	dir := "."
	if m.original != nil {
		dir = path.Dir(m.original.Path)
	}
	scratch, err := NewScratch(m.furnish(dir), dir, m.CellTimeout)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	sheet := newScoreSheet(m.notebook, m.authority())
	s := &sitting{marking: m, scratch: scratch, inForce: map[*definition]bool{}}

	waiting := map[int]bool{}
	for step, i := range order {
		if ctx.Err() != nil {
			sheet.explain(m.cells[i], context.Cause(ctx).Error())
			continue
		}
		a := s.try(ctx, i)
		sheet.record(m.cells[i], step, i, a)
		if waiting[i] = a.lacksSomething() && !m.cells[i].hasTag(tagMayFail); a.LacksPython() {
			m.notify(fmt.Sprintf("%s: In[%d] is passed over: %s.", m.notebook.Path, i+1, a.Failure.Message))
		}
	}
	for helped := true; helped && ctx.Err() == nil; {
		helped = false
		for step, i := range order {
			c := m.cells[i]
			unsettled := slices.ContainsFunc(c.handsIn(), func(id string) bool { return sheet.index[id] != nil && !sheet.index[id].Passed })
			if ctx.Err() != nil || !waiting[i] && (!helped || !unsettled) {
				continue
			}
			a := s.try(ctx, i)
			if a.lacksSomething() || !waiting[i] && !slices.ContainsFunc(a.Verdicts, func(v Verdict) bool { return v.Status == Passed }) {
				continue
			}
			waiting[i], helped = false, true
			for _, row := range sheet.record(c, step, i, a) {
				row.notes = []string{"It needs a cell that stands further down, so Run All would not get this far."}
			}
		}
	}
	sheet.explainUnknown()
	return sheet, nil
}

// lacksSomething reports whether the cell might run once other cells have.
func (a Attempt) lacksSomething() bool {
	return a.Unknown != nil || a.Failure != nil && (a.Refused() || a.Failure.Name == "NameError")
}

// A sitting is one run of the cells, in which the right checks are kept in force.
type sitting struct {
	*marking
	scratch *Scratch
	inForce map[*definition]bool
}

// try runs the learner's cell i.
func (s *sitting) try(ctx context.Context, i int) Attempt {
	c := s.cells[i]
	run := func(source string) Attempt {
		s.scratch.count = i
		return s.scratch.Try(ctx, source)
	}
	define := func(ids []string, again bool) (found bool) {
		for _, d := range s.definitions {
			if !d.concerns(ids) {
				continue
			}
			if found = true; d.restore != "" {
				run(d.restore)
			}
			if again || !s.inForce[d] {
				s.inForce[d] = run(d.source).Failure == nil
			}
		}
		return found
	}

	source := c.source()
	if s.original != nil && c.isDefinition() {
		own, rest, _ := syntax.SplitDefinitions(source)
		if source = rest; !syntax.IsSealed(own) {
			run(own) // for whatever else the learner keeps there
		}
		define(c.defines(), true)
	}
	if s.original != nil && syntax.HandIns(source) != nil {
		define(c.handsIn(), false)
	}
	a := run(source)
	// An exercise may be defined further down, and a crash forgets those above.
	if a.Unknown != nil && define(a.Unknown, true) {
		a = run(source)
	}
	return a
}
