package notebook

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEditorsSaveTheSameNotebookInManyWays(t *testing.T) {
	const lab = "{\n \"cells\": [{\"cell_type\": \"code\", \"source\": [\"a := `é\\n\", \"`\"]}],\n \"nbformat\": 4\n}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lab)
	for name, text := range map[string]string{
		"Lab":            lab,
		"git on Windows": strings.ReplaceAll(lab, "\n", "\r\n"),
		"Notepad":        "\ufeff" + lab,
		"PowerShell":     utf16,
		"one string":     strings.Replace(lab, `["a := `+"`é\\n\", \"`"+`"]`, `"a := `+"`\\u00e9\\n`"+`"`, 1),
		"VS Code":        strings.Replace(lab, `"nbformat"`, `"metadata": {"language_info": {"name": "python"}}, "nbformat"`, 1),
	} {
		n, err := Read(writeText(t, filepath.Join(t.TempDir(), "n.ipynb"), text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		equal(t, name, n.cells[0].source(), "a := `é\n`")
	}
}

func TestWhatIsNoNotebookGetsACauseAndAMend(t *testing.T) {
	for text, cause := range map[string]string{
		"":                              "it is empty",
		"{\n\"cells\": [\n<<<<<<< HEAD": "line 3 is not JSON",
		`{"cells": [`:                   "line 1 is not JSON",
		`[]`:                            "not a JSON object",
		`null`:                          `no list of "cells"`,
		"\x89PNG":                       "not UTF-8",
		`{"nbformat": 3}`:               "its format is 3",
		`{"cells": [{"cell_type": "Code", "source": ""}]}`: `cell 1 has the type "Code"`,
		`{"cells": [7]}`:                     "cell 1 lacks",
		`{"cells": [{"cell_type": "code"}]}`: "cell 1 lacks",
		`{"cells": [], "metadata": {"kernelspec": {"language": "python"}}}`: `a "python" notebook`,
	} {
		_, err := Read(writeText(t, filepath.Join(t.TempDir(), "n.ipynb"), text))
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "; ") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want one line with %q and a mend", text, err, cause)
		}
	}
}

func TestAFolderStandsForItsNotebooks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"b/2.ipynb", "a/1.IPYNB", "a/.ipynb_checkpoints/1.ipynb", "a/._1.ipynb", "empty/notes.txt"} {
		writeText(t, name, "")
	}
	found, err := find([]string{".", "missing.ipynb"})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "found", filepath.ToSlash(strings.Join(found, " ")), "a/1.IPYNB b/2.ipynb missing.ipynb")
	if _, err := find([]string{"empty"}); err == nil {
		t.Error("a folder with no notebook passed for a success")
	}
}
