package notebooks_test

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/notebooks"
	"github.com/loopbook/loopbook/tutorial"
)

type notebook struct {
	name     string
	Cells    []cell
	Metadata struct{ Loopbook struct{ Exercises []string } }
}

type cell struct {
	ID       string
	Type     string `json:"cell_type"`
	Source   []string
	Count    int `json:"execution_count"`
	Outputs  []struct{ Data map[string]any }
	Metadata struct {
		Tags      []string
		Slideshow struct {
			Type string `json:"slide_type"`
		}
	}
}

func (c cell) text() string           { return strings.Join(c.Source, "") }
func (c cell) tagged(tag string) bool { return slices.Contains(c.Metadata.Tags, tag) }

func (c cell) exercise(t *testing.T) tutorial.Exercise {
	t.Helper()
	e, found := tutorial.Lookup(c.ID)
	if !found {
		t.Fatalf("cell %s is tagged as an exercise, but no exercise has that ID", c.ID)
	}
	return e
}

func readCourse(t *testing.T) []notebook {
	t.Helper()
	names, err := fs.Glob(notebooks.Course, "*.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	course := make([]notebook, len(names))
	for i, name := range names {
		data, err := notebooks.Course.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(data, &course[i])
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		course[i].name = name
	}
	return course
}

func TestEveryNotebookCanBePresented(t *testing.T) {
	for _, n := range readCourse(t) {
		if opening := n.Cells[0].text(); !strings.Contains(opening, "Goal") || !strings.Contains(opening, "minutes") {
			t.Errorf("%s does not open with its goal and its length", n.name)
		}
		cellsOf := map[string]int{}
		for _, c := range n.Cells {
			cellsOf[c.Metadata.Slideshow.Type]++
		}
		if cellsOf["slide"] == 0 || cellsOf["notes"] == 0 || cellsOf[""] > 0 {
			t.Errorf("%s needs slides, speaker notes and a slide type on every cell, and has %v", n.name, cellsOf)
		}
	}
}

func TestExercisesAreSavedUntouched(t *testing.T) {
	total := 0
	for _, n := range readCourse(t) {
		var ids []string
		for _, c := range n.Cells {
			if !c.tagged("exercise") {
				continue
			}
			ids = append(ids, c.ID)
			if e := c.exercise(t); c.text() != e.Starter || len(e.Hints) == 0 {
				t.Errorf("%s: %s needs a hint, and its starter as its source:\n%s", n.name, c.ID, e.Starter)
			}
			if len(c.Outputs) != 1 || statusIn(c.Outputs[0].Data) != "todo" {
				t.Errorf("%s: %s is saved with %v, not with one card that says to do", n.name, c.ID, c.Outputs)
			}
		}
		if listed := n.Metadata.Loopbook.Exercises; !slices.Equal(listed, ids) {
			t.Errorf("%s lists the exercises %v, but holds %v", n.name, listed, ids)
		}
		total += len(ids)
	}
	if total < 24 {
		t.Errorf("the course has only %d exercises", total)
	}
}
