package course

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// A page is a notebook that is being proved.
type page struct {
	Checker
	course   *Course
	notebook *notebook.Notebook
}

func (p *page) start(env ...string) (*notebook.Scratch, error) {
	return notebook.NewScratch(notebook.Furnished(p.course.Copy), path.Dir(p.notebook.Path), p.CellTimeout, env...)
}

// folderOf reads an exercise from beside the notebook, or else from Loopbook's own. home is where it was.
func (p *page) folderOf(id string) (e folder.Exercise, home string, found bool) {
	folders, home := p.course.foldersBeside(p.notebook.Path), path.Join(path.Dir(p.notebook.Path), folder.Parent, id)
	if !folder.Exists(folders, id) {
		if slices.ContainsFunc(p.notebook.Code(), func(c notebook.Code) bool {
			sealed, _ := cell.Unseal(c.Source)
			return slices.Contains(sealed.Exercises, id)
		}) {
			return e, "", false
		}
		folders, home = exercises.Folders, id
	}
	e, err := folder.Read(folders, id) // making the copy has reported any fault of its files
	return e, home, err == nil
}

// prove runs the notebook untouched, and then takes it from top to bottom with each
// exercise solved, which shows that no answer breaks a later cell.
func (p *page) prove(ctx context.Context) []Finding {
	w := &walk{page: p, saidOf: map[string]string{}}
	w.down(ctx, w.leave)
	for _, id := range p.notebook.Exercises() {
		if !slices.Contains(w.met, id) && ctx.Err() == nil {
			w.add(Warning, "%s is not proved: no cell of Run All hands it in with its ID in quotes", id)
		}
	}
	if w.hasFault() || w.met == nil {
		return w.findings
	}
	w.met = nil
	w.down(ctx, w.solve)
	for _, e := range w.defined {
		w.findings = append(w.findings, p.proveCode(ctx, e)...)
	}
	if !w.hasFault() {
		w.add(Detail, "Run All is clean, untouched and solved. Exercises: %d.", len(w.met))
	}
	return w.findings
}

// A walk goes down a notebook, in a worker of its own.
type walk struct {
	*page
	findings
	scratch *notebook.Scratch
	met     []string          // the exercises so far
	saidOf  map[string]string // what the cell that defines each exercise showed, such as an error of Define
	defined []folder.Exercise // those in code that cells define
}

// down has visit deal with the first cell that hands in each exercise, and runs the others.
func (w *walk) down(ctx context.Context, visit func(ctx context.Context, c notebook.Code, id string)) {
	var err error
	if w.scratch, err = w.start(); err != nil {
		w.add(Fault, "%v", err)
		return
	}
	defer w.scratch.Close()
	for _, c := range w.notebook.Code() {
		if ctx.Err() != nil {
			return
		}
		fresh := slices.DeleteFunc(cell.IDs(cell.HandIns(c.Source)), func(id string) bool { return slices.Contains(w.met, id) })
		if w.met = append(w.met, fresh...); len(fresh) == 0 {
			visit(ctx, c, "")
		}
		for _, id := range fresh {
			visit(ctx, c, id)
		}
	}
}

// run runs a cell of the page, which must not fail.
func (w *walk) run(ctx context.Context, c notebook.Code, when string) notebook.Attempt {
	a := w.scratch.Try(ctx, c.Source)
	switch {
	case a.LacksPython():
	case a.Failure != nil && !c.MayFail:
		w.add(Fault, "%s fails %s:\n%s", placeOf(c), when, shown(a))
	case a.Unknown != nil:
		w.add(Fault, "%s names %q, and no exercise has that ID by then\n%s", placeOf(c), a.Unknown[0], w.saidOf[a.Unknown[0]])
	}
	sealed, _ := cell.Unseal(c.Source) // any other cell defines nothing
	for _, id := range sealed.Exercises {
		w.saidOf[id] = a.Text
	}
	return a
}

// placeOf names a cell by its words, since the learners' copy has more cells than the instructor's.
func placeOf(c notebook.Code) string {
	source := c.Source
	if cell.IsSealed(source) {
		sealed, _ := cell.Unseal(source)
		if source = sealed.Source; path.Ext(sealed.File) != "" {
			return path.Join(folder.Parent, sealed.File)
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(source), "\n")
	return fmt.Sprintf("the cell that begins `%.60s`", first)
}

// leave runs a cell as the learner finds it.
func (w *walk) leave(ctx context.Context, c notebook.Code, id string) {
	a := w.run(ctx, c, "in Run All")
	for _, v := range a.Verdicts {
		if v.Status == notebook.Passed {
			w.add(Fault, "%s passes before the learner has done anything, in %s", v.Exercise, placeOf(c))
		}
	}
	switch {
	case a.LacksPython():
		w.add(Warning, "%s is not checked: %s", placeOf(c), a.Failure.Message)
	case id == "" || a.Failure != nil || a.Unknown != nil:
	case a.Status(id) == "":
		w.add(Fault, "%s: its cell gives no verdict", id)
	case a.Status(id) == notebook.Failed:
		w.add(Warning, "%s: its starter is marked wrong, not to do; begin an answer in code with tutorial.ToDo(), and leave a guess empty", id)
	}
}

// solve tries each trap or wrong choice, and then the right answer.
func (w *walk) solve(ctx context.Context, c notebook.Code, id string) {
	if id == "" {
		w.run(ctx, c, "once the exercises above it are solved")
		return
	}
	e, _, inFolder := w.folderOf(id)
	if !inFolder {
		var err error
		if e, err = lookUp(ctx, w.scratch, id); err != nil {
			w.add(Fault, "%s: %v", id, err)
			return
		}
	}
	if len(e.Hints) == 0 {
		w.add(Warning, "%s has no hint", id)
	}
	if e.Solutions == nil {
		for _, answer := range w.Answers[id] {
			w.judge(&w.findings, id, answer, w.scratch.Try(ctx, answer.Cell))
		}
	}
	expect := func(what, source string, status notebook.Status, phrase string) bool {
		before := len(w.findings)
		switch a := w.scratch.Try(ctx, source); {
		case a.LacksPython():
		case a.Failure != nil:
			w.add(Fault, "%s: %s fails its cell:\n%s", id, what, shown(a))
		case a.Status(id) != status:
			w.add(Fault, "%s: %s must be marked %s, and gets this:\n%s", id, what, status, a.Text)
		case !strings.Contains(a.Text, phrase) && !strings.Contains(words(a.Text), words(phrase)):
			w.add(Fault, "%s: %s is not told %q:\n%s", id, what, phrase, a.Text)
		}
		return len(w.findings) == before
	}
	switch {
	case len(e.Output)+len(e.Choices) == 0:
		if bare := strings.Replace(c.Source, "tutorial.ToDo()", "", 1); bare != c.Source {
			expect("the starter without tutorial.ToDo()", bare, notebook.Failed, "")
		}
		if e.Solutions == nil {
			w.add(Warning, "%s has no Solution, so nothing shows that it can be passed", id)
			w.scratch.Try(ctx, c.Source)
			return
		}
		if expect("the solution", e.Solutions[0].Cell, notebook.Passed, e.Explanation) && !inFolder {
			w.defined = append(w.defined, e)
		}
	case filledIn(c.Source, id, "") == "":
		w.add(Fault, `%s: its starter needs "" as the last argument, for the learner's answer`, id)
	case len(e.Output) > 0:
		// If the program prints something else, the card blames a learner's edits, and no trap can work.
		right := filledIn(c.Source, id, strings.Join(e.Output, ", "))
		if !expect(fmt.Sprintf("the output %q, which should be what its program prints,", e.Output), right, notebook.Passed, e.Explanation) {
			return
		}
		for _, trap := range e.Traps {
			expect(fmt.Sprintf("the trap %q", trap.Guess), filledIn(c.Source, id, trap.Guess), notebook.Failed, trap.Why)
		}
		w.scratch.Try(ctx, right) // later cells find it solved
	default:
		for _, right := range []bool{false, true} {
			for i, choice := range e.Choices {
				if letter := string(rune('a' + i)); choice.Right == right {
					expect("choice "+letter, filledIn(c.Source, id, letter), statusOf(right), choice.Why)
				}
			}
		}
	}
}

func statusOf(right bool) notebook.Status {
	if right {
		return notebook.Passed
	}
	return notebook.Failed
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

// filledIn returns a starter with answer as the guess or choice for id, or "" if it has no place for one.
func filledIn(starter, id, answer string) string {
	for _, call := range cell.HandIns(starter) {
		if call.ID == id && call.Last.End > 0 {
			return starter[:call.Last.Start] + strconv.Quote(answer) + starter[call.Last.End:]
		}
	}
	if blank := strings.LastIndex(starter, `""`); blank >= 0 { // a variable's
		return starter[:blank] + strconv.Quote(answer) + starter[blank+2:]
	}
	return ""
}
