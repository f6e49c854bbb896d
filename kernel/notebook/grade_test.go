package notebook

import (
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// grade returns a line for each row.
func grade(t *testing.T, g Grader, dir string) string {
	g.Progress = io.Discard
	rows, err := g.Grade(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	for _, row := range rows {
		message, _, _ := strings.Cut(strings.ReplaceAll(row.Message, row.Notebook, "it"), ":")
		fmt.Fprintln(&lines, filepath.Base(row.Notebook), row.Exercise, row.Passed, row.Status, message)
	}
	return lines.String()
}

func TestOnlyTheLastVerdictOfAFreshRunCounts(t *testing.T) {
	dir := t.TempDir()
	stale := code(`tutorial.Check("saved", f)`)
	stale["outputs"] = []any{object{"data": object{checkMIME: object{"exercise": "saved", "status": "passed"}}}}
	write(t, dir, "n.ipynb", stale, "failed one\npassed two\ntodo three", "passed one\nfailed two", `// tutorial.Check("comment", f)`)
	equal(t, "grades", grade(t, Grader{}, dir), `n.ipynb saved false not-run the call that hands it in was not reached. The saved output says passed, but the cells as they were saved do not give that.
n.ipynb one true passed checked
n.ipynb two false failed checked
n.ipynb three false todo checked
`)
}

func TestADeletedExerciseStillHasARow(t *testing.T) {
	dir := t.TempDir()
	writeText(t, filepath.Join(dir, "n.ipynb"), `{"cells": [], "metadata": {"loopbook": {"exercises": ["gone"]}}}`)
	equal(t, "grades", grade(t, Grader{}, dir), "n.ipynb gone false not-run no cell hands it in\n")
}

func TestTroubleInOneCellSpoilsNothingElse(t *testing.T) {
	timeOutWhenStuck(t)
	dir := t.TempDir()
	for _, trouble := range []string{"die", "hang", "panic", "spin"} {
		write(t, dir, trouble+".ipynb", trouble+"\ntutorial.Answer(`first`, \"a\")", "ask\npassed second")
	}
	writeText(t, filepath.Join(dir, "empty.ipynb"), "")
	equal(t, "grades", grade(t, Grader{CellTimeout: 2 * time.Second, Jobs: 1}, dir), `die.ipynb first false not-run In[1] failed
die.ipynb second true passed checked
empty.ipynb  false error it is not a notebook
hang.ipynb first false not-run In[1] was stopped
hang.ipynb second true passed checked
panic.ipynb first false not-run In[1] failed
panic.ipynb second true passed checked
spin.ipynb first false not-run In[1] was stopped
spin.ipynb second true passed checked
`)
}

func TestANotebookOutOfTimeKeepsItsEarlierGrades(t *testing.T) {
	timeOutWhenStuck(t)
	dir := t.TempDir()
	write(t, dir, "n.ipynb", "passed early", "spin", `tutorial.Predict("late", p, "")`)
	equal(t, "grades", grade(t, Grader{Timeout: 2 * time.Second}, dir),
		"n.ipynb late false not-run the notebook ran for longer than 2s\nn.ipynb early true passed checked\n")
}

func TestCopiesOfANotebookShareNoFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.ipynb", "b.ipynb"} {
		write(t, dir, name, "create store.db\ncreate $TMP/other.db\npassed x")
	}
	equal(t, "grades", grade(t, Grader{Jobs: 2}, dir), "a.ipynb x true passed checked\nb.ipynb x true passed checked\n")
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "' =1", "a;=1": "a;'=1",
		"a\n=1": "a =1", `say "a, b"`: `say "a, b"`, "": "",
	} {
		var out strings.Builder
		if err := WriteCSV(&out, []Row{{Notebook: text, Exercise: text, Status: Failed, Message: text}}); err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		equal(t, text, strings.Join(records[1], "|"), want+"|"+want+"|false|failed|"+want)
	}
}

func TestTheTableShowsWhereAClassIsStuck(t *testing.T) {
	var out strings.Builder
	err := WriteTable(&out, []Row{
		{Notebook: "ada", Exercise: "gather", Passed: true, Status: Passed, Message: "Right."},
		{Notebook: "bob", Exercise: "gather", Status: Failed, Message: "Woke\x1b twice."},
	})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "table", out.String(), `NOTEBOOK  EXERCISE  RESULT  MESSAGE
ada       gather    passed  
bob       gather    failed  Woke  twice.

EXERCISE  PASSED BY
gather    1 of 2
`)
}
