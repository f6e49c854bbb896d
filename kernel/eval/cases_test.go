package eval_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestGoCells(t *testing.T) {
	data, err := os.ReadFile("../../testdata/go-cells/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Name, Stdout string
			Cells        []string
			Failing      []int `json:"failing_cells"`
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			n := newNotebook(t)
			for i, source := range c.Cells {
				failure := n.run(source).Failure
				if (failure != nil) != slices.Contains(c.Failing, i) || failure != nil && failure.Name == "internal error" {
					t.Fatalf("cell %d:\n%s\nfailure: %v", i, source, failure)
				}
			}
			if got := n.stdout.take(); got != c.Stdout {
				t.Errorf("printed %q, want %q\n%s", got, c.Stdout, n.stderr.take())
			}
		})
	}
}
