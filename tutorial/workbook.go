package tutorial

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
)

// An assignment is an exercise and how far this learner has got with it.
type assignment struct {
	Exercise
	notebook   string // empty for an exercise given to Define
	sealed     bool   // it is the instructor's, and only another sealed cell replaces it
	status     status
	hintsShown int

	lastAttempt int64    // its number among attemptsMade, or 0
	answerFuncs []string // the names of the functions that were handed in

	definedBy   string   // the cell that called Define
	cellsJudged []string // the different texts of its cell, while a board is joined
}

// attemptsMade counts the attempts at all exercises.
var attemptsMade atomic.Int64

// begin notes an attempt, which has failed until it has a verdict.
func (a *assignment) begin(answers []any) {
	a.status, a.lastAttempt, a.answerFuncs = statusFailed, attemptsMade.Add(1), nil
	for _, answer := range answers {
		if f, isPython := answer.(pythonFunc); isPython {
			a.answerFuncs = append(a.answerFuncs, f.key())
		} else if name := host.Code.FuncName(answer); name != "" {
			a.answerFuncs = append(a.answerFuncs, name)
		}
	}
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
	handout := cellwatch.Sealed.Load()
	if handout != nil && e.Starter == "" {
		e.Starter = handout.Starters[e.ID]
	}
	w := theWorkbook()
	w.mu.Lock()
	defer w.mu.Unlock()
	defined := &assignment{Exercise: e, status: statusToDo, sealed: handout != nil, definedBy: cellwatch.Source()}
	switch i := w.index(e.ID); {
	case i < 0:
		w.assignments = append(w.assignments, defined)
	case !defined.sealed && (w.assignments[i].sealed || w.assignments[i].notebook != ""):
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
		return w.assignments[i], true
	}
	c := card{look: lookWrong, heading: phrase.Text("There is no such exercise")}
	typed := bareWords(id)
	meant := func(a *assignment) bool {
		return typed == bareWords(a.ID) || typed == bareWords(a.Title) || typed == bareWords(a.title())
	}
	if i := slices.IndexFunc(w.assignments, meant); i >= 0 && typed != "" {
		c.say("Nothing is called %s. Did you mean %s?", quoted(id), quoted(w.assignments[i].ID))
	} else {
		c.say("Nothing is called %s. `tutorial.Progress(\"all\")` lists the names.", quoted(id))
		c.say("If it is your instructor's, first run the cell that defines it.")
	}
	c.show(map[string]any{cellwatch.UnknownMIME: map[string]any{"exercise": id}})
	return nil, false
}

// judge records and shows the verdict that attempt gives on the exercise id,
// whose answers the learner handed to the function called by.
func (w *workbook) judge(id, by string, answers []any, attempt func(Exercise) verdict) {
	a, ok := w.open(id)
	if !ok {
		return
	}
	w.mu.Lock()
	a.begin(answers)
	w.mu.Unlock()

	var v verdict
	e := a.translated()
	if want := a.judgedBy(); want != by {
		v = failed("This exercise is judged by `tutorial.%s`, not by `tutorial.%s`.", want, by)
	} else {
		v = attempt(e)
	}
	w.mu.Lock()
	a.status = v.status
	a.tellVerdict(&v)
	w.mu.Unlock()
	v.show(e)
}
