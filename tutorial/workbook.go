package tutorial

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// An assignment is an exercise and how far this learner has got with it.
type assignment struct {
	Exercise
	notebook   string // empty for an exercise given to Define
	status     status
	opened     bool
	hintsShown int
}

// A workbook holds every exercise that this process knows.
type workbook struct {
	mu          sync.Mutex
	assignments []*assignment
}

// theWorkbook is built on first use, to keep the kernel's start free of work.
var theWorkbook = sync.OnceValue(func() *workbook { return &workbook{assignments: courseAssignments()} })

// Define adds an exercise of your own, or replaces the one that you defined
// under the same ID. The course's exercises cannot be replaced.
func Define(e Exercise) error {
	if err := e.validate(); err != nil {
		return fmt.Errorf("tutorial: cannot define exercise %q: %w", e.ID, err)
	}
	if e.Title == "" {
		e.Title = e.ID
	}
	w := theWorkbook()
	w.mu.Lock()
	defer w.mu.Unlock()
	defined := &assignment{Exercise: e, status: statusToDo, opened: true}
	switch i := w.index(e.ID); {
	case i < 0:
		w.assignments = append(w.assignments, defined)
	case w.assignments[i].notebook != "":
		return fmt.Errorf("tutorial: cannot define exercise %q: the course has one with that ID; choose another", e.ID)
	default:
		w.assignments[i] = defined
	}
	return nil
}

// Lookup returns the exercise called id, from the course or from [Define].
func Lookup(id string) (e Exercise, found bool) {
	w := theWorkbook()
	w.mu.Lock()
	defer w.mu.Unlock()
	if i := w.index(id); i >= 0 {
		return w.assignments[i].Exercise, true
	}
	return Exercise{}, false
}

func (w *workbook) index(id string) int {
	return slices.IndexFunc(w.assignments, func(a *assignment) bool { return a.ID == id })
}

// open returns the assignment called id. If there is none it tells the learner.
func (w *workbook) open(id string) (*assignment, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if i := w.index(id); i >= 0 {
		w.assignments[i].opened = true
		return w.assignments[i], true
	}
	c := card{look: lookWrong, heading: "There is no such exercise"}
	c.say("Nothing is called %s. `tutorial.Progress(\"all\")` lists the names.", quoted(id))
	c.say("If it is your instructor's, first run the cell that defines it.")
	c.show(nil)
	return nil, false
}

// judge records and shows the verdict that attempt gives on the exercise id,
// which the learner handed to the function called by.
func (w *workbook) judge(id, by string, answers []any, attempt func(Exercise) verdict) {
	a, ok := w.open(id)
	if !ok {
		return
	}
	var v verdict
	if want := a.judgedBy(); want != by {
		v = failed("This exercise is judged by `tutorial.%s`, not by `tutorial.%s`.", want, by)
	} else {
		v = attempt(a.Exercise)
	}
	w.mu.Lock()
	a.status = v.status
	w.mu.Unlock()
	v.show(a.Exercise)
}

// selected returns a copy of the assignments of the notebooks whose names begin
// with one of prefixes. With none, it takes the notebooks that are in use.
func (w *workbook) selected(prefixes []string) []assignment {
	w.mu.Lock()
	defer w.mu.Unlock()
	inUse := map[string]bool{}
	for _, a := range w.assignments {
		if a.opened {
			inUse[a.notebook] = true
		}
	}
	var chosen []assignment
	for _, a := range w.assignments {
		named := slices.ContainsFunc(prefixes, func(p string) bool { return p == "all" || strings.HasPrefix(a.notebook, p) })
		if named || len(prefixes) == 0 && (len(inUse) == 0 || inUse[a.notebook]) {
			chosen = append(chosen, *a)
		}
	}
	return chosen
}
