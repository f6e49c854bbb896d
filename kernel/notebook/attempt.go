package notebook

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/worker"
	"github.com/loopbook/loopbook/tutorial/display"
)

// checkMIME is the type under which a check displays its result.
const checkMIME = "application/vnd.loopbook.check+json"

// These bound what is kept of one cell's output, and the rows of one notebook.
const (
	maxText      = 1 << 20
	maxExercises = 10_000
)

// A Verdict is what a check reported.
type Verdict struct {
	Exercise string
	Status   Status
	Message  string
}

func verdictIn(bundle object) (v Verdict, ok bool) {
	v.Exercise, _ = lookup(bundle, checkMIME, "exercise").(string)
	v.Message, _ = lookup(bundle, checkMIME, "message").(string)
	status, _ := lookup(bundle, checkMIME, "status").(string)
	v.Status = Status(status)
	return v, v.Exercise != "" && slices.Contains([]Status{Passed, Failed, ToDo}, v.Status)
}

// An Attempt is what came of running a cell.
type Attempt struct {
	Text     string // all that it printed and displayed, as plain text
	Verdicts []Verdict
	Unknown  []string // the IDs that it used, and that no exercise has
	Failure  *eval.Failure
	Reason   string // for the failure, in one line
}

// Status returns the last verdict on the exercise id, or "" if there is none.
func (a Attempt) Status(id string) Status {
	for _, v := range slices.Backward(a.Verdicts) {
		if v.Exercise == id {
			return v.Status
		}
	}
	return ""
}

// Refused reports whether the cell did not compile, in Go or in Python.
func (a Attempt) Refused() bool {
	return a.Failure != nil && slices.Contains([]string{"compile error", "SyntaxError", "IndentationError"}, a.Failure.Name)
}

// LacksPython reports whether the cell is Python, and there is none.
func (a Attempt) LacksPython() bool { return a.Failure != nil && a.Failure.Name == eval.NoPython }

// A Scratch runs cells in a process and a folder of its own, but in no sandbox.
type Scratch struct {
	session
	root string
}

// NewScratch has furnish put files in a new folder, and starts a worker in its
// subfolder dir, with any NAME=value pairs added to its environment.
func NewScratch(furnish func(root string) error, dir string, cellLimit time.Duration, env ...string) (*Scratch, error) {
	root, err := os.MkdirTemp("", "loopbook-scratch")
	if err != nil {
		return nil, err
	}
	s := &Scratch{session: session{cellLimit: cellLimit}, root: root}
	files := filepath.Join(root, "course")
	if dir = filepath.Join(files, dir); furnish != nil {
		err = furnish(files)
	}
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		// Copies of one notebook use the same names for temporary files too.
		s.worker, err = worker.Start(worker.Options{Dir: dir, Env: append([]string{"TMPDIR=" + root, "TMP=" + root, cellwatch.NotebookVariable + "="}, env...)})
	}
	if err != nil {
		_ = os.RemoveAll(root)
		return nil, err
	}
	return s, nil
}

// Furnished is the furnish of [NewScratch] that copies files.
func Furnished(files fs.FS) func(root string) error {
	return func(root string) error { return os.CopyFS(root, files) }
}

// Close ends the worker, and removes its folder.
func (s *Scratch) Close() {
	s.worker.Close()
	_ = os.RemoveAll(s.root)
}

// Try runs a cell.
func (s *Scratch) Try(ctx context.Context, source string) Attempt {
	var heard listener
	outcome, stopped := s.execute(ctx, source, &heard)
	heard.mu.Lock()
	defer heard.mu.Unlock()
	a := Attempt{Text: heard.text.String(), Verdicts: slices.Clone(heard.verdicts), Unknown: union(heard.unknown), Failure: outcome.Failure}
	if value, ok := outcome.Value["text/plain"].(string); ok {
		a.Text += value + "\n"
	}
	if a.Failure != nil {
		a.Reason = s.describe(a.Failure, stopped)
	}
	return a
}

// A listener is the output of an attempt. Printed text is never taken for a verdict.
type listener struct {
	mu       sync.Mutex
	text     strings.Builder
	verdicts []Verdict
	unknown  []string
}

func (l *listener) Stream(_, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.text.Len() < maxText {
		l.text.WriteString(text)
	}
}

func (l *listener) Show(_ string, bundle display.Bundle) {
	l.Stream(worker.Stdout, fmt.Sprintln(bundle["text/plain"]))
	l.mu.Lock()
	defer l.mu.Unlock()
	if v, ok := verdictIn(bundle); ok && len(l.verdicts) < maxExercises {
		l.verdicts = append(l.verdicts, v)
	}
	if id, ok := lookup(bundle, cellwatch.UnknownMIME, "exercise").(string); ok && len(l.unknown) < maxExercises {
		l.unknown = append(l.unknown, id)
	}
}

func (l *listener) Update(id string, bundle display.Bundle) {
	if _, ok := verdictIn(bundle); ok {
		l.Show(id, bundle)
	}
}

func (l *listener) Clear(bool) {}
