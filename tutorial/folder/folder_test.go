package folder

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"
)

const program = "//go:build ignore\n\n// About it.\npackage main\n\nimport (\n\trand \"crypto/rand\"\n\t\"fmt\"\n)\n\n" +
	"// f is kept.\nfunc f() {}\n\nfunc main() {\n\t// So is this.\n\tif true {\n\t\tfmt.Println(`a\n\tb`, rand.Text())\n\t}\n}\n\nfunc fromThePage() {}\n"

func TestCellIsTheDeclarationsAndTheBodyOfMain(t *testing.T) {
	const want = "import rand \"crypto/rand\"\n\n// f is kept.\nfunc f() {}\n\n// So is this.\nif true {\n\tfmt.Println(`a\n\tb`, rand.Text())\n}"
	for _, source := range []string{program, "\ufeff" + strings.ReplaceAll(program, "\n", "\r\n")} {
		if got, err := Cell(source); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func files(changes map[string]string) fstest.MapFS {
	texts := map[string]string{
		"exercise.toml": "\ufefftitle = \"Trà\"\r\n", "starter.go": program, "check.go": "package x", "solution.go": program,
		"solutions/other.go": program, "solutions/.hidden.go": "?", "mistakes/slip.go": "// Feedback: too slow\r\n\n" + program,
	}
	maps.Copy(texts, changes)
	folders := fstest.MapFS{}
	for name, text := range texts {
		if text != "" {
			folders["x/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return folders
}

func TestRead(t *testing.T) {
	e, err := Read(files(nil), "x")
	if err != nil || e.Title != "Trà" || len(e.Solutions) != 2 || len(e.Mistakes) != 1 || e.Mistakes[0].Feedback != "too slow" {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestReadNamesTheFileAndItsFault(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"exercise.toml", `hint = ["?"]`, `no key "hint"`},
		{"exercise.toml", "title = oops", "line 1"},
		{"starter.go", "package main", "needs a func main"},
		{"solutions/other.go", "package main\nfunc main() {", "2:"},
		{"solution.go", "", "does not exist"},
		{"mistakes/slip.go", program, "// Feedback:"},
	} {
		_, err := Read(files(map[string]string{test.file: test.text}), "x")
		if err == nil || !strings.Contains(err.Error(), "x/"+test.file) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.file, err, test.want)
		}
	}
}

func TestFillWritesOnlyTheExercisesCells(t *testing.T) {
	const notebook = `{"cells": [{"id": "x", "metadata": {"tags": ["exercise"]}, "source": "old"}, {"id": "y", "source": "<kept> 1.0"}]}`
	filled, exercises, err := Fill([]byte(notebook), files(nil))
	if text := string(filled); err != nil || len(exercises) != 1 || strings.Contains(text, "old") ||
		!strings.Contains(text, `"func f() {}\n"`) || !strings.Contains(text, "<kept> 1.0") || !strings.Contains(text, `"exercises"`) {
		t.Errorf("got %s, %v", filled, err)
	}
}
