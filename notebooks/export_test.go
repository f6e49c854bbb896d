package notebooks_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	files "github.com/loopbook/loopbook/kernel/notebook"
)

var exportCourse = flag.Bool("export", false, "export the whole course, which waits for its real clocks twice")

// An exported notebook is in a folder of its own, with its module in out.
type exported struct {
	t               *testing.T
	path, out, said string
}

func codeCell(source string, tags ...string) map[string]any {
	return map[string]any{"cell_type": "code", "source": source, "metadata": map[string]any{"tags": tags}}
}

func export(t *testing.T, dir string, cells []map[string]any) exported {
	e := exported{t: t, path: filepath.Join(dir, "n.ipynb"), out: filepath.Join(dir, "out")}
	data, _ := json.Marshal(map[string]any{"nbformat": 4, "cells": cells})
	if err := os.WriteFile(e.path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	if err := files.Export(e.path, e.out, &said); err != nil {
		t.Fatal(err)
	}
	e.said = said.String()
	return e
}

func (e exported) runNotebook() string {
	var stdout strings.Builder
	if err := (files.Runner{Stdout: &stdout, Stderr: io.Discard}).Run(e.t.Context(), e.path); err != nil {
		e.t.Fatal(err)
	}
	return stdout.String()
}

func (e exported) runGo(verb string) string {
	var stderr strings.Builder
	cmd := exec.Command("go", verb, "-trimpath", "-ldflags=-s -w", ".")
	cmd.Dir, cmd.Stderr = e.out, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		e.t.Fatalf("go %s: %v\n%s%s", verb, err, stdout, &stderr)
	}
	return string(stdout)
}

func (e exported) mustSay(notices ...string) {
	for _, notice := range notices {
		if !strings.Contains(e.said, notice) {
			e.t.Errorf("export does not say %q, but:\n%s", notice, e.said)
		}
	}
}

func TestExportSaysWhatOnlyANotebookCanDo(t *testing.T) {
	stuck := codeCell("select {}")
	stuck["execution_count"], stuck["outputs"] = 1, []any{map[string]any{"output_type": "error", "ename": "fatal error"}}
	first := codeCell("func explore() *sched.Report { return sched.Explore(func() {}) }")
	first["execution_count"] = 2
	export(t, t.TempDir(), []map[string]any{
		first, codeCell("report := explore()"), codeCell("report.Schedules"), codeCell("%%python\nprint(1)"), stuck, codeCell("%%explore\nfunc main() {}"),
	}).mustSay("In[2]: left out, as it uses package sched", "In[3]: left out, as it needs report, which In[2] would have set",
		"In[4]: left out, as it is Python", `In[5]: left out, as its last run ended in "fatal error"`, "In[6]: left out, as it uses package sched", "last run in another order")
}

func TestExportSaysWhereTheProgramMayDiffer(t *testing.T) {
	export(t, t.TempDir(), []map[string]any{
		codeCell("type T int\nn := 0\nfunc bump() { n++ }\ngo bump()\n_, _ = any(T(0)).(interface{ Size() int })"),
		codeCell("func (T) Size() int { return 1 }\nn := 0"), codeCell("package main\ntype T int\nfunc main() {}"),
	}).mustSay("In[2]: in the program, T has its method Size from the start", "In[2]: n is declared again", "In[3]: the method T.Size ends here")
}

func TestExportPrintsWhatTheNotebookDoes(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/export.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	var cells []map[string]any
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool {
		tags, isCell := map[string][]string{"cell": nil, "fails": {"raises-exception"}}[f.Name]
		if isCell {
			cells = append(cells, codeCell(string(f.Data), tags...))
		}
		return isCell
	})
	beside, _ := txtar.FS(archive)
	if err := os.CopyFS(dir, beside); err != nil {
		t.Fatal(err)
	}
	e := export(t, dir, cells)
	if got, want := e.runGo("run"), e.runNotebook(); got != want || !strings.Contains(want, "ping") {
		t.Errorf("the program prints\n%s\nand the notebook\n%s", got, want)
	}
	e.runGo("test")
	e.mustSay("In[2]: left out, as it does not compile", "In[5]: the type Box is called Box_5", "In[15]: this line is left out, as it is not Go: !exit 0")
	sources, _ := filepath.Glob(filepath.Join(e.out, "*.go"))
	for _, path := range sources {
		text, _ := os.ReadFile(path)
		if formatted, _ := format.Source(text); string(formatted) != string(text) {
			t.Errorf("gofmt would change %s", path)
		}
	}

	mine, goMod := filepath.Join(e.out, "main.go"), filepath.Join(e.out, "go.mod")
	if os.WriteFile(mine, []byte("mine"), 0o600) != nil || os.Remove(goMod) != nil {
		t.Fatal("cannot edit the module")
	}
	err = files.Export(e.path, e.out, io.Discard)
	text, _ := os.ReadFile(mine)
	if _, missing := os.Stat(goMod); err == nil || string(text) != "mine" || missing == nil {
		t.Errorf("an export over an edited module gave %v, and must write nothing", err)
	}
}

// A program has its own file's lines in place of a cell's.
var codeLine = regexp.MustCompile(`(In\[\d+\]|notebook/main\.go):\d+`)

func TestCourseExports(t *testing.T) {
	if !*exportCourse {
		t.Skip("run with -export, as make conformance does")
	}
	const rule = "-- the cell ends --"
	for _, n := range readCourse(t) {
		t.Run(n.name, func(t *testing.T) {
			code := slices.DeleteFunc(n.Cells, func(c cell) bool { return c.Type != "code" })
			var cells []map[string]any
			for _, c := range code {
				cells = append(cells, codeCell(c.text(), c.Metadata.Tags...), codeCell(fmt.Sprintf("fmt.Println(%q)", rule)))
			}
			e := export(t, t.TempDir(), cells)
			got, want := strings.Split(e.runGo("run"), rule), strings.Split(e.runNotebook(), rule)
			if strings.Contains(e.said, "does not compile") || len(got) != len(want) {
				t.Fatalf("%d cells ran of %d. Export said:\n%s", len(got)-1, len(want)-1, e.said)
			}
			var same, varying, said int
			for i, c := range code {
				switch {
				case codeLine.ReplaceAllString(got[i], "") == codeLine.ReplaceAllString(want[i], "") && !strings.Contains(e.said, fmt.Sprintf("In[%d]: left out", 2*i+1)):
					same++
				case strings.Contains(e.said, fmt.Sprintf("In[%d]: ", 2*i+1)):
					said++
				case c.tagged("output-varies"):
					varying++
				default:
					t.Errorf("cell %s prints%s\nand in the notebook%s", c.ID, got[i], want[i])
				}
			}
			t.Logf("%d cells print the same, %d vary from run to run, and export speaks of %d", same, varying, said)
		})
	}
}
