package main

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chai2010/gettext-go/po"

	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/tutorial/folder"
)

const exercisesDir = "tutorial/exercises"

// A place is a file of the module, and an order within it.
type place struct {
	file  string
	order int
}

// A text is one English message.
type text struct {
	place
	english, plural string
	isComment       bool
}

func (t text) key() string { return catalogue.Key(po.Message{MsgId: t.english, MsgIdPlural: t.plural}) }

// poFile names the file that has t's translation: one for each notebook, and one for each part of the program.
func (t text) poFile() string {
	switch {
	case path.Ext(t.file) == ".ipynb":
		return strings.TrimSuffix(path.Base(t.file), ".ipynb") + ".po"
	case strings.HasPrefix(t.file, exercisesDir):
		return "exercises.po"
	}
	top, _, _ := strings.Cut(t.file, "/")
	if top == "tutorial" || top == "loop" {
		return top + ".po"
	}
	return "others.po"
}

// A collection is all the English that a learner reads.
type collection struct {
	root   string
	texts  []text
	faults []string
}

func collect(root string) (*collection, error) {
	root, err := filepath.Abs(root)
	c := &collection{root: root}
	for _, from := range []func() error{c.fromGo, c.fromNotebooks, c.fromExercises, c.fromPython} {
		if err == nil {
			err = from()
		}
	}
	slices.SortStableFunc(c.texts, func(a, b text) int { return cmp.Or(strings.Compare(a.file, b.file), a.order-b.order) })
	first := map[string]int{}
	var unique []text
	for _, t := range c.texts {
		if i, found := first[t.key()]; found {
			unique[i].isComment = unique[i].isComment || t.isComment
		} else {
			first[t.key()], unique = len(unique), append(unique, t)
		}
	}
	c.texts = unique
	return c, err
}

var (
	word = regexp.MustCompile(`\pL{2}`)
	tag  = regexp.MustCompile(`</?[a-z][^>]*>`)
)

func (c *collection) add(at place, english, plural string) {
	if word.MatchString(verb.ReplaceAllString(tag.ReplaceAllString(english, " "), " ")) {
		c.texts = append(c.texts, text{place: at, english: english, plural: plural})
	}
}

// adder returns a translator that only takes note.
func (c *collection) adder(file string, ofComments bool) func(string) string {
	return func(english string) string {
		before := len(c.texts)
		if c.add(place{file, before}, english, ""); len(c.texts) > before {
			c.texts[before].isComment = ofComments
		}
		return english
	}
}

func (c *collection) relative(file string) string {
	file, _ = filepath.Rel(c.root, file) // both are absolute
	return filepath.ToSlash(file)
}

// each calls read with the text of every file that matches one of patterns.
func (c *collection) each(read func(file, text string) error, patterns ...string) error {
	for _, pattern := range patterns {
		files, _ := fs.Glob(os.DirFS(c.root), pattern) // it is valid
		for _, file := range files {
			data, err := os.ReadFile(filepath.Join(c.root, file))
			if err == nil {
				err = read(file, string(data))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collection) fromNotebooks() error {
	return c.each(func(file, text string) error {
		var notebook struct {
			Cells []struct {
				Type   string `json:"cell_type"`
				Source []string
			}
		}
		err := json.Unmarshal([]byte(text), &notebook)
		for _, cell := range notebook.Cells {
			if source := strings.Join(cell.Source, ""); cell.Type == "code" {
				catalogue.Code(source, c.adder(file, true))
			} else {
				catalogue.Markdown(source, c.adder(file, false))
			}
		}
		return err
	}, "notebooks/*.ipynb")
}

func (c *collection) fromExercises() error {
	return c.each(func(file, _ string) error {
		e, err := folder.Read(os.DirFS(filepath.Join(c.root, exercisesDir)), path.Base(path.Dir(file)))
		texts := append([]string{e.Title}, e.Hints...)
		for _, trap := range e.Traps {
			texts = append(texts, trap.Why)
		}
		for _, choice := range e.Choices {
			texts = append(texts, choice.Text, choice.Why)
		}
		for _, english := range append(texts, e.Explanation) {
			c.adder(file, false)(english)
		}
		for _, program := range append([]folder.Program{e.Starter}, e.Solutions[:min(1, len(e.Solutions))]...) {
			catalogue.Code(program.Cell, c.adder(path.Join(exercisesDir, program.File), true))
		}
		return err
	}, exercisesDir+"/*/exercise.toml")
}

// pythonMessage matches the first argument of what takes a message first, and the last argument of suspect.
var pythonMessage = regexp.MustCompile(`\.(?:case|equal|fail|say)\(\s*(f?"(?:[^"\\\n]|\\.)*")|\.suspect\((?s:.*?),\s*(f?"(?:[^"\\\n]|\\.)*"),?\s*\)\n`)

func (c *collection) fromPython() error {
	return c.each(func(file, source string) error {
		for _, match := range pythonMessage.FindAllStringSubmatch(source, -1) {
			if english, err := strconv.Unquote(match[1] + match[2]); err == nil {
				c.adder(file, false)(english)
			} else {
				c.faults = append(c.faults, file+": "+match[1]+match[2]+" cannot be translated: write %s, and pass the values after it")
			}
		}
		return nil
	}, exercisesDir+"/*/check.py", "internal/python/loopbook/trial.py")
}
