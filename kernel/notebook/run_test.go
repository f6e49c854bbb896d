package notebook

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/kernel/worker"
)

func saveOutputs(t *testing.T, path string) error {
	return Runner{Stdout: io.Discard, Stderr: io.Discard, InPlace: true}.Run(t.Context(), path)
}

// saved sums up each cell of a file as count:output,output.
func saved(t *testing.T, path string) string {
	n, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	var cells []string
	for _, c := range n.cells {
		var texts []string
		outputs, _ := c["outputs"].([]any)
		for _, o := range outputs {
			printed, _ := worker.JoinLines(lookup(o.(object), "text"))
			shown, _ := worker.JoinLines(lookup(o.(object), "data", "text/plain"))
			failed, _ := lookup(o.(object), "evalue").(string)
			texts = append(texts, printed+shown+failed)
		}
		cells = append(cells, fmt.Sprintf("%v:%s", c["execution_count"], strings.Join(texts, ",")))
	}
	return strings.Join(cells, " ")
}

func TestItSavesWhatLabWouldShow(t *testing.T) {
	for name, test := range map[string]struct {
		cells []any
		want  string
	}{
		"order":                   {[]any{"print a\nprint b\nwarn c\nshow d\nprint e\nvalue f"}, "1:a\nb\n,c\n,d,e\n,f"},
		"update from a late cell": {[]any{"show a", "update b"}, "1:b 2:"},
		"clear":                   {[]any{"print a", "print b\nclear\nprint c"}, "1:a\n 2:c\n"},
		"clear on next output":    {[]any{"print a\nclear-on-next\nprint b\nclear-on-next"}, "1:b\n"},
		"carriage return":         {[]any{"print 10%\r99"}, "1:99%\n"},
		"cells that do not run":   {[]any{" ", code("print a", tagSkip), "print b"}, "<nil>: <nil>: 1:b\n"},
		"an expected failure":     {[]any{code("panic oh", tagMayFail), "print a"}, "1:oh 2:a\n"},
	} {
		path := write(t, t.TempDir(), "n.ipynb", test.cells...)
		if err := saveOutputs(t, path); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		equal(t, name, saved(t, path), test.want)
	}
}

func TestItPrintsEachStreamAndAnswersPrompts(t *testing.T) {
	var stdout, stderr strings.Builder
	path := write(t, t.TempDir(), "n.ipynb", "print a\nwarn b\nshow 0%\nupdate 50%\nupdate 100%\nvalue c", "ask\nask")
	before := readText(t, path)
	if err := (Runner{Stdin: strings.NewReader("Ada\r\n"), Stdout: &stdout, Stderr: &stderr}).Run(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	equal(t, "stdout", stdout.String(), "a\n0%\n100%\nc\nAda <nil>\n EOF\n")
	equal(t, "stderr", stderr.String(), "b\n")
	equal(t, "the file", readText(t, path), before)
}

func TestSavingKeepsWhatOtherToolsStored(t *testing.T) {
	const foreign = `"tool":{"big":12345678901234567890,"ratio":1.0}`
	path := writeText(t, filepath.Join(t.TempDir(), "n.ipynb"), `{"cells":[{"cell_type":"code","source":"print <a>"}],"metadata":{`+foreign+`}}`)
	if err := saveOutputs(t, path); err != nil {
		t.Fatal(err)
	}
	first := readText(t, path)
	if !json.Valid([]byte(first)) || !strings.Contains(strings.Join(strings.Fields(first), ""), foreign) || !strings.Contains(first, `"<a>\n"`) {
		t.Errorf("it saved %s", first)
	}
	if err := saveOutputs(t, path); err != nil {
		t.Fatal(err)
	}
	equal(t, "after a second run", readText(t, path), first)
}

func TestSavingFollowsALink(t *testing.T) {
	target, link := write(t, t.TempDir(), "n.ipynb", "print a"), filepath.Join(t.TempDir(), "link.ipynb")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := saveOutputs(t, link); err != nil {
		t.Fatal(err)
	}
	equal(t, "the target", saved(t, target), "1:a\n")
}

func TestAnEditDuringTheRunIsNotLost(t *testing.T) {
	path := write(t, t.TempDir(), "n.ipynb", "overwrite n.ipynb")
	if err := saveOutputs(t, path); err == nil || !strings.Contains(err.Error(), "changed while it ran") {
		t.Errorf("got %v", err)
	}
	equal(t, "the file", readText(t, path), "newer")
}

func TestAFailureEndsOnlyItsOwnNotebook(t *testing.T) {
	timeOutWhenStuck(t)
	t.Chdir(t.TempDir())
	before := readText(t, write(t, ".", "a.ipynb", "print a", "panic oh", "print never"))
	write(t, ".", "b.ipynb", "spin")
	write(t, ".", "c.ipynb", "print c")
	var stdout strings.Builder
	err := Runner{Stdout: &stdout, Stderr: io.Discard, InPlace: true, CellTimeout: 2 * time.Second}.Run(t.Context(), ".")
	equal(t, "the error", fmt.Sprint(err), "a.ipynb: In[2] failed: panic: oh; the file is unchanged\n"+
		"b.ipynb: In[1] was stopped: the cell ran for longer than 2s; the file is unchanged")
	equal(t, "stdout", stdout.String(), "a\nc\n")
	equal(t, "the failed file", readText(t, "a.ipynb"), before)
}

func TestANotebookInAnotherLanguageIsNotOverwritten(t *testing.T) {
	for metadata, language := range map[string]string{
		`"kernelspec": {"name": "python3"}`:                                            "python3",
		`"kernelspec": {"name": "ir", "language": ""}, "language_info": {"name": "R"}`: "R",
		`"language_info": {"name": "python", "version": "3.12.1"}`:                     "python",
		`"language_info": {"name": "python"}`:                                          "python",
		`"kernelspec": {"name": "loopbook"}, "language_info": {"name": "python"}`:      "",
		`"kernelspec": {"name": "my-kernel"}, "language_info": {"name": "Go"}`:         "",
	} {
		before := `{"cells": [{"cell_type": "code", "source": "print a"}], "metadata": {` + metadata + `}}`
		path := writeText(t, filepath.Join(t.TempDir(), "n.ipynb"), before)
		err := saveOutputs(t, path)
		if language == "" {
			equal(t, metadata, fmt.Sprint(err, " ", saved(t, path)), "<nil> 1:a\n")
		} else if !strings.Contains(fmt.Sprint(err), fmt.Sprintf("is a %q notebook", language)) || readText(t, path) != before {
			t.Errorf("%s: got %v, and the file is %s", metadata, err, readText(t, path))
		}
	}
}

func TestACellFromALaterFormatIsKeptAndMentioned(t *testing.T) {
	t.Chdir(t.TempDir())
	writeText(t, "n.ipynb", `{"nbformat": 4, "nbformat_minor": 6,
		"cells": [{"cell_type": "quiz", "question": "why"}, {"cell_type": "code", "source": "print a"}]}`)
	var stderr strings.Builder
	if err := (Runner{Stdout: io.Discard, Stderr: &stderr, InPlace: true}).Run(t.Context(), "n.ipynb"); err != nil {
		t.Fatal(err)
	}
	equal(t, "stderr", stderr.String(), "n.ipynb: cell 1 is not run: its type, \"quiz\", is from a later notebook format.\n")
	equal(t, "outputs", saved(t, "n.ipynb"), "<nil>: 1:a\n")
	if !strings.Contains(readText(t, "n.ipynb"), `"question": "why"`) {
		t.Error("the cell is lost")
	}
}

func TestParametersAreInjectedOnceBelowTheirCell(t *testing.T) {
	run := func(path string, parameters ...string) error {
		return Runner{Stdout: io.Discard, Stderr: io.Discard, InPlace: true, Parameters: parameters}.Run(t.Context(), path)
	}
	path := write(t, t.TempDir(), "n.ipynb", "print a", code("n, s := 1, 2", tagParameters), "print b")
	for _, value := range []string{"old", "a=\"b\"\n!c"} {
		if err := run(path, "s="+value); err != nil {
			t.Fatal(err)
		}
	}
	n, _ := Read(path)
	if len(n.cells) != 4 || !n.cells[2].hasTag(tagInjected) {
		t.Fatalf("the cells are %v", n.cells)
	}
	equal(t, "the cell", n.cells[2].source(), "# Parameters\n"+`s = "a=\"b\"\n!c"`+"\n")

	equal(t, "a mistyped name", fmt.Sprint(run(path, "m=1")), path+" has no parameter m; it has n, s")
	equal(t, "no value", fmt.Sprint(run(path, "n")), `"n" is not a parameter; write NAME=VALUE, as in -p workers=8`)
	if err := run(write(t, t.TempDir(), "n.ipynb", "n := 1"), "n=2"); !strings.Contains(fmt.Sprint(err), "has no parameters") {
		t.Errorf("with no tag: %v", err)
	}
}
