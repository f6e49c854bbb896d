package tutorial

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/phrase"
)

// Progress shows which exercises have passed since the kernel started, and which
// are left. Name notebooks by their numbers, as in Progress("01"), or say "all".
// By default it lists this notebook's.
func Progress(notebooks ...string) {
	var assignments []assignment
	if len(notebooks) > 0 {
		assignments = theWorkbook().inNotebooks(notebooks)
	} else {
		assignments = theWorkbook().inUse(listedInNotebook())
	}
	switch {
	case len(assignments) > 0:
		showProgress(assignments)
	case len(notebooks) > 0:
		c := card{look: lookWrong, heading: phrase.Text("There is no such notebook")}
		c.say("Give its number, as in `tutorial.Progress(\"01\")`, or nothing at all.")
		c.show(nil)
	default:
		c := card{look: lookHelp, heading: phrase.Text("No exercise has run since the kernel started")}
		c.say("Run All brings this up to date. `tutorial.Progress(\"all\")` lists the whole course.")
		c.show(nil)
	}
}

func showProgress(assignments []assignment) {
	done := 0
	rows := make([]tableRow, len(assignments))
	for i, a := range assignments {
		rows[i].cells = []string{a.status.label(), a.title(), quoted(a.ID)}
		if a.status == statusPassed {
			done++
		}
	}
	c := card{look: lookHelp, heading: phrase.Say("%d of %d exercises passed", done, len(assignments))}
	c.table(nil, rows)
	if done == len(assignments) {
		c.look = lookRight
		c.say("That is all of them. Well done!")
	} else {
		c.say("This counts the checks that have run since the kernel started, and since their answers last changed. Run All brings it up to date.")
	}
	c.show(nil)
}

// inNotebooks returns a copy of the assignments of the notebooks whose names
// begin with one of prefixes.
func (w *workbook) inNotebooks(prefixes []string) []assignment {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.matching(func(a *assignment) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return p == "all" || strings.HasPrefix(a.notebook, p) })
	})
}

// inUse returns a copy of this notebook's assignments: the listed ones, and those
// given to Define. With no list, it goes by the exercises that have been tried.
func (w *workbook) inUse(listed []string) []assignment {
	w.mu.Lock()
	defer w.mu.Unlock()
	tried := map[string]bool{}
	for _, a := range w.assignments {
		tried[a.notebook] = tried[a.notebook] || a.lastAttempt > 0
	}
	return w.matching(func(a *assignment) bool {
		return a.notebook == "" || slices.Contains(listed, a.ID) || len(listed) == 0 && tried[a.notebook]
	})
}

func (w *workbook) matching(wanted func(*assignment) bool) (copies []assignment) {
	for _, a := range w.assignments {
		if wanted(a) {
			copies = append(copies, *a)
		}
	}
	return copies
}

// listedInNotebook returns the exercises that the kernel's notebook lists in its
// metadata, or nil if no notebook is known.
func listedInNotebook() []string {
	return cellwatch.ReadMetadata(os.Getenv(cellwatch.NotebookVariable)).Exercises
}

func init() { cellwatch.Begin = watchCell }

// watchCell withdraws a verdict when a cell tries to replace its answer, and
// brings no new verdict: it fails first, or it does not hold the check.
func watchCell(source string) (end func(failed bool)) {
	cellwatch.SetSource(source)
	noteDeclarations(source)
	before := attemptsMade.Load()
	return func(failed bool) {
		mayBeFailedAnswer := failed && strings.Contains(source, "tutorial.")
		if attemptsMade.Load() == 0 && !mayBeFailedAnswer {
			return // no verdict is at stake, so the exercises need not be read
		}
		w := theWorkbook()
		w.mu.Lock()
		defer w.mu.Unlock()
		handedIn, declared := handedIn(source), declaredFuncs(source)
		for _, a := range w.assignments {
			redeclared := slices.ContainsFunc(a.answerFuncs, func(name string) bool { return slices.Contains(declared, name) })
			switch {
			case a.lastAttempt > before:
			case failed && (redeclared || slices.Contains(handedIn, a.ID)):
				a.begin(nil)
				a.tellVerdict(&verdict{status: statusFailed, cause: report.Cause{Kind: report.BrokenCell}})
			case redeclared:
				if a.status == statusPassed {
					a.tell(report.Event{Status: report.ToDo})
				}
				a.status = statusToDo
			}
		}
	}
}

// A cell that does not parse must be read too, so these go by its text.
var (
	callWithID      = regexp.MustCompile("(?m)^[^/#\n]*?tutorial\\.(\\w*)\\W*?[\"'`]([^\"'`,\n]+)")
	funcDeclaration = regexp.MustCompile(`(?m)^\s*func\s+([\pL\pN_]+)`)
	pythonDef       = regexp.MustCompile(`(?m)^(?:async\s+)?def\s+([\pL\pN_]+)`)
)

// handedIn returns the IDs that source passes to Check, Predict or Answer, however it spells those.
func handedIn(source string) (ids []string) {
	for _, call := range callWithID.FindAllStringSubmatch(source, -1) {
		if !slices.Contains([]string{"Hint", "Solution", "Starter", "Lookup"}, call[1]) {
			ids = append(ids, call[2])
		}
	}
	return ids
}

func declaredFuncs(source string) (names []string) {
	for _, declaration := range funcDeclaration.FindAllStringSubmatch(source, -1) {
		names = append(names, declaration[1])
	}
	for _, declaration := range pythonDef.FindAllStringSubmatch(source, -1) {
		names = append(names, pythonFunc(declaration[1]).key())
	}
	return names
}
