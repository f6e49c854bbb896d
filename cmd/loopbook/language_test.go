package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/notebooks"
)

func TestSlidesInAnotherLanguageAreACopyWithThePresentersEdits(t *testing.T) {
	t.Setenv("LOOPBOOK_CACHE", t.TempDir())
	dir := t.TempDir()
	if err := os.CopyFS(dir, notebooks.Course); err != nil {
		t.Fatal(err)
	}
	english, _ := notebooks.Course.ReadFile("00-tour.ipynb")
	english = bytes.Replace(english, []byte("## Predict"), []byte("## My own heading"), 1)
	vi := new(edition)
	if err := vi.Set("vi"); err != nil {
		t.Fatal(err)
	}
	present := func(name string) (string, error) {
		n, err := notebook.Parse(filepath.Join(dir, name), english)
		if err == nil {
			err = os.WriteFile(n.Path, english, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		return vi.slides(n)
	}

	path, err := present("00-tour.ipynb")
	shown, _ := os.ReadFile(path)
	if err != nil || !bytes.Contains(shown, []byte("vòng lặp sự kiện")) || !bytes.Contains(shown, []byte("My own heading")) {
		t.Errorf("got %v, and the slides\n%s", err, shown)
	}
	if after, _ := os.ReadFile(filepath.Join(dir, "00-tour.ipynb")); !bytes.Equal(after, english) {
		t.Error("the presenter's notebook has changed")
	}
	if !exists(filepath.Join(filepath.Dir(path), "01-event-loop.ipynb")) {
		t.Error("the link to the next notebook leads nowhere")
	}
	if _, err := present("mine.ipynb"); err == nil {
		t.Error("a notebook that has no translation was presented")
	}
}
