package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

// A report prints each program that does not pass, and then a table.
type report struct {
	out     io.Writer
	verbose bool
	counts  map[string]tally // by group
}

type tally [len(verdictNames)]int

func (t tally) ran() int { return t[passed] + t[refused] + t[failed] + t[slow] + t[wrong] }

func (r *report) add(result result) {
	if r.counts == nil {
		r.counts = map[string]tally{}
	}
	t := r.counts[result.group]
	t[result.verdict]++
	r.counts[result.group] = t

	detail := result.detail
	if !r.verbose {
		detail = fmt.Sprintf("%.700s", firstLine(detail))
	}
	if result.verdict != passed {
		fmt.Fprintf(r.out, "%-14s %s: %s\n", result.verdict, result.name, strings.ReplaceAll(strings.TrimSpace(detail), "\n", "\n\t"))
	}
}

func (r *report) summarise() {
	table := tabwriter.NewWriter(r.out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nprograms\trun\t%s\tpass rate\n", strings.Join(verdictNames[:], "\t"))
	for _, group := range slices.Sorted(maps.Keys(r.counts)) {
		t := r.counts[group]
		fmt.Fprintf(table, "%s\t%d\t", group, t.ran())
		for _, count := range t {
			fmt.Fprintf(table, "%d\t", count)
		}
		fmt.Fprintf(table, "%.1f%%\n", 100*float64(t[passed])/float64(max(t.ran(), 1)))
	}
	_ = table.Flush() // as unchecked as the other prints
}

// err holds the toolchain's programs to their target, and the generated ones and
// the user's to perfection. The other groups are for information.
func (r *report) err() error {
	for group, percent := range map[string]int{"toolchain": 97, "examples": 97, "generated": 100, "files": 100, "concurrent": 100, "concurrent, sampled": 100, "TestNoRace": 100} {
		switch t := r.counts[group]; {
		case t[wrong] > 0:
			return fmt.Errorf("%s: %d silently wrong", group, t[wrong])
		case 100*t[passed] < percent*t.ran():
			return fmt.Errorf("%s: %d of %d pass, and %d%% must", group, t[passed], t.ran(), percent)
		}
	}
	// A search may miss a bug, since it says that it is not complete.
	for _, group := range []string{"goker", "TestRace"} {
		if t := r.counts[group]; 100*t[passed] < 95*t.ran() {
			return fmt.Errorf("%s: %d of %d are found, and 95%% must be", group, t[passed], t.ran())
		}
	}
	return nil
}

// A failureLog says, by name, which programs failed when they last ran.
type failureLog map[string]bool

const failureFile = ".tools/conformance-failures.json"

func loadFailures() (failureLog, error) {
	failures := failureLog{}
	data, err := os.ReadFile(failureFile)
	if errors.Is(err, fs.ErrNotExist) {
		return failures, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &failures); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it: %w", failureFile, err)
	}
	return failures, nil
}

func (l failureLog) save() error {
	maps.DeleteFunc(l, func(_ string, failed bool) bool { return !failed })
	data, _ := json.MarshalIndent(l, "", "\t") // a map of strings always encodes
	if err := os.MkdirAll(filepath.Dir(failureFile), 0o755); err != nil {
		return err
	}
	return os.WriteFile(failureFile, data, 0o644)
}
