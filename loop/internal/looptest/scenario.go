package looptest

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var scenarioFile = flag.String("scenarios", "", "a file written by oracle.py or extended.py, to run in place of the committed ones")

// A Scenario is a program, and the lines that it logs on asyncio. The README of
// testdata/asyncio-order describes both.
type Scenario struct {
	ID, Tier string
	Program  []any
	Trace    []string
}

// Extended reports whether extended.py wrote the scenario. Those log how the run ended.
func (s Scenario) Extended() bool { return s.ID[0] == 'x' }

// Main returns the body of the main task.
func (s Scenario) Main() []any {
	body, settle := []any{"try", "main", s.Program}, []any{"sleep", 1000.0}
	switch {
	case !s.Extended():
		return []any{body, settle}
	case s.Tier == "ending":
		return []any{body}
	}
	return []any{body, []any{"try", "settled", []any{settle}}}
}

// Scenarios reads the committed scenarios, or those that -scenarios names.
func Scenarios(t testing.TB) (all []Scenario, committed bool) {
	if *scenarioFile != "" {
		return readScenarios(t, *scenarioFile), false
	}
	for _, name := range []string{"scenarios.jsonl", "extended.jsonl"} {
		all = append(all, readScenarios(t, inModule("testdata/asyncio-order/"+name))...)
	}
	return all, true
}

func readScenarios(t testing.TB, path string) (all []Scenario) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var s Scenario
		if err := lines.Decode(&s); err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	return all
}

// inModule finds a file from a test's directory, which is below the module's.
func inModule(path string) string {
	for range 5 {
		if _, err := os.Stat(path); err == nil {
			break
		}
		path = filepath.Join("..", path)
	}
	return path
}
