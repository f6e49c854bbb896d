package worker

import (
	"os"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/kernel/eval"
)

func TestPythonCases(t *testing.T) {
	pythontest.Need(t)
	runCases(t, "../../testdata/python-cells.jsonl")
}

func startReal(t *testing.T, env ...string) *Supervisor {
	return start(t, Options{Command: []string{os.Args[0], "go-worker"}, Dir: t.TempDir(), Env: env})
}

func valueOf(t *testing.T, s *Supervisor, job Job) string {
	t.Helper()
	outcome := s.Execute(job)
	if outcome.Failure != nil {
		t.Fatal(strings.Join(outcome.Failure.Traceback, "\n"))
	}
	text, _ := outcome.Value["text/plain"].(string)
	return text
}

func jobOf(source string) Job { return Job{Cell: eval.Cell{Source: source}} }

func TestPythonPrompts(t *testing.T) {
	pythontest.Need(t)
	var screen transcript
	job := jobOf("%%python\ninput('name? ')")
	job.Output, job.ReadLine = &screen, func(<-chan struct{}) (string, error) { return "Lan " + screen.String(), nil }
	if got := valueOf(t, startReal(t), job); got != "'Lan name? '" {
		t.Errorf("input returned %s", got)
	}
}

func TestASecondStopEndsOnlyPython(t *testing.T) {
	pythontest.Need(t)
	s := startReal(t)
	valueOf(t, s, jobOf("kept := 7"))
	var screen transcript
	job := jobOf("%%python\nimport signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nprint('deaf')\ntime.sleep(1000)")
	job.Output = &screen
	done := make(chan eval.Outcome)
	go func() { done <- s.Execute(job) }()
	screen.await(t, "deaf")
	s.Interrupt()
	screen.await(t, "press Stop again to end Python")
	s.Interrupt()
	if failure := (<-done).Failure; failure == nil || failure.Name != "interrupted" {
		t.Errorf("the cell ended with %v", failure)
	}
	if got := valueOf(t, s, jobOf("kept")); got != "7" {
		t.Errorf("kept is %s", got)
	}
}

func TestWithNoPython(t *testing.T) {
	s := startReal(t, python.Variable+"=no-such-python")
	failure := s.Execute(jobOf("%%python --as theirs\n1")).Failure
	if failure == nil || failure.Name != eval.NoPython || !strings.Contains(strings.Join(failure.Traceback, " "), "Install one") {
		t.Errorf("the cell ended with %v", failure)
	}
	var screen transcript
	job := jobOf(`tutorial.Draw(tutorial.Python("theirs"))`)
	job.Output = &screen
	valueOf(t, s, job)
	screen.await(t, "A Python run is left out")

	s.Execute(jobOf("%%python\ntutorial.Check(\"drive-by-hand\", drive)"))
	job.Cell.Source = `tutorial.Progress("03")`
	valueOf(t, s, job)
	if screen.await(t, "drive-by-hand"); strings.Contains(screen.String(), "Not yet") {
		t.Errorf("an exercise that was passed over counts as failed:\n%s", &screen)
	}
}
