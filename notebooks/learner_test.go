package notebooks_test

import (
	"os"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/kernel/eval"
	files "github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/kernel/worker"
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
	worker *files.Scratch
}

// newLearner starts a worker, with any NAME=value pairs added to its environment.
func newLearner(t *testing.T, env ...string) *learner {
	t.Helper()
	t.Parallel()
	pythontest.Version() // chooses the workers' Python
	w, err := files.NewScratch(nil, ".", 0, env...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return &learner{t: t, worker: w}
}

// try returns what a cell showed, the status that its check reported, and its failure.
func (l *learner) try(source string) (text, status string, failure *eval.Failure) {
	a := l.worker.Try(l.t.Context(), source)
	for _, v := range a.Verdicts {
		status = string(v.Status)
	}
	return a.Text, status, a.Failure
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

func statusIn(bundle map[string]any) string {
	verdict, _ := bundle["application/vnd.loopbook.check+json"].(map[string]any)
	status, _ := verdict["status"].(string)
	return status
}
