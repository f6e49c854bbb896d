package notebooks_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/worker"
	"github.com/loopbook/loopbook/tutorial/display"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "worker" {
		panic(worker.Main())
	}
	os.Exit(m.Run())
}

// A learner runs cells in a worker process, as the kernel does.
type learner struct {
	t      *testing.T
	worker *worker.Supervisor
	cells  int
}

// newLearner starts a worker, with any NAME=value pairs added to its environment.
func newLearner(t *testing.T, env ...string) *learner {
	t.Helper()
	t.Parallel()
	pythontest.Version() // chooses the workers' Python
	w, err := worker.Start(worker.Options{Dir: t.TempDir(), Env: env})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return &learner{t: t, worker: w}
}

// needPythonFor skips a test of a Python cell where there is no Python.
func needPythonFor(t *testing.T, cell string) {
	t.Helper()
	if python.IsCell(cell) {
		pythontest.Need(t)
	}
}

// try returns what a cell showed, the status that its check reported, and its failure.
func (l *learner) try(source string) (text, status string, failure *eval.Failure) {
	l.cells++
	var s screen
	outcome := l.worker.Execute(worker.Job{Cell: eval.Cell{Number: l.cells, Source: source}, Output: &s})
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String(), s.status, outcome.Failure
}

// expect runs a cell that must not fail, must report status, and must show each phrase.
func (l *learner) expect(source, status string, phrases ...string) {
	l.t.Helper()
	text, got, failure := l.try(source)
	if failure != nil {
		l.t.Errorf("this cell failed:\n%s\n\n%s", source, strings.Join(failure.Traceback, "\n"))
		return
	}
	if got != status {
		l.t.Errorf("this cell reported %q, not %q:\n%s\n\n%s", got, status, source, text)
		return
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			l.t.Errorf("this cell did not say %q:\n%s\n\n%s", phrase, source, text)
		}
	}
}

// A screen keeps the plain text of a cell's output.
type screen struct {
	mu     sync.Mutex
	text   strings.Builder
	status string
}

func (s *screen) Stream(_, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text.WriteString(text)
}

func (s *screen) Show(_ string, b display.Bundle) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintln(&s.text, b["text/plain"])
	if status := statusIn(b); status != "" {
		s.status = status
	}
}

func (s *screen) Update(string, display.Bundle) {}
func (s *screen) Clear(bool)                    {}

func statusIn(bundle map[string]any) string {
	verdict, _ := bundle["application/vnd.loopbook.check+json"].(map[string]any)
	status, _ := verdict["status"].(string)
	return status
}
