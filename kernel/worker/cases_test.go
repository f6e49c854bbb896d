package worker

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
)

// A cellCase is a line of a file in testdata/go-cells, whose README has the format.
type cellCase struct {
	Name         string
	Cells        []string
	Stdout       *string
	Failing      []int `json:"failing_cells"`
	Shows, Never []string
	StopAfter    float64 `json:"stop_after"`
	StopAt       string  `json:"stop_at"`
}

// hung is when a cell is given up on. It is far more than any machine needs.
const hung = 3 * time.Minute

func TestCases(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/go-cells/*.jsonl")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".jsonl"), func(t *testing.T) { runCases(t, file) })
	}
}

func runCases(t *testing.T, file string) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c cellCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, c.test)
	}
}

func (c cellCase) test(t *testing.T) {
	s := start(t, Options{Command: []string{os.Args[0], "go-worker"}, Dir: t.TempDir()})
	var screen caseScreen
	for i, source := range c.Cells {
		mustFail := slices.Contains(c.Failing, i)
		outcome := c.execute(t, s, eval.Cell{Number: i + 1, Source: source}, &screen, mustFail)
		if text, ok := outcome.Value["text/plain"]; ok {
			screen.printf("%s\n", text)
		}
		failure := outcome.Failure
		if failure != nil {
			screen.printf("%s\n", strings.Join(failure.Traceback, "\n"))
		}
		if (failure != nil) != mustFail || failure != nil && failure.Name == "internal error" {
			t.Fatalf("cell %d, which must fail: %v\n%s\n\nThe screen:\n%s", i, mustFail, source, &screen)
		}
	}
	if got := screen.stdout.String(); c.Stdout != nil && got != *c.Stdout {
		t.Errorf("printed %q, want %q", got, *c.Stdout)
	}
	for _, text := range c.Shows {
		if !strings.Contains(screen.String(), text) {
			t.Errorf("%q is not shown", text)
		}
	}
	for _, text := range c.Never {
		if strings.Contains(screen.String(), text) {
			t.Errorf("%q is shown", text)
		}
	}
	if t.Failed() {
		t.Logf("The screen:\n%s", &screen)
	}
}

// execute presses Stop only in a cell that must fail, so that a slow machine
// cannot make a sound cell look endless.
func (c cellCase) execute(t *testing.T, s *Supervisor, cell eval.Cell, screen *caseScreen, mustFail bool) eval.Outcome {
	before := len(screen.String())
	started, done := make(chan struct{}), make(chan eval.Outcome, 1)
	go func() { done <- s.Execute(Job{Cell: cell, Output: screen, Started: func() { close(started) }}) }()
	<-started
	began, stoppable := time.Now(), mustFail && (c.StopAfter > 0 || c.StopAt != "")
	for tick := time.Tick(10 * time.Millisecond); time.Since(began) < hung; {
		select {
		case outcome := <-done:
			return outcome
		case <-tick:
		}
		if stoppable && time.Since(began).Seconds() >= c.StopAfter && strings.Contains(screen.String()[before:], c.StopAt) {
			stoppable = false
			s.Interrupt()
		}
	}
	t.Fatalf("this cell does not end:\n%s\n\nThe screen:\n%s", cell.Source, screen)
	return eval.Outcome{}
}

// A caseScreen keeps all plain text, and stdout apart too.
type caseScreen struct {
	transcript
	stdout transcript
}

func (s *caseScreen) Stream(name, text string) {
	s.printf("%s", text)
	if name == Stdout {
		s.stdout.printf("%s", text)
	}
}
