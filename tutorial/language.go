package tutorial

import (
	"os"
	"slices"

	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
)

// Language puts cards, hints, pictures and the loop's explanations into the
// language with this tag: "vi" for Vietnamese, or "en". What a program prints,
// the values of errors and the verdicts stay as they are.
func Language(tag string) {
	l, err := catalogue.Open(tag)
	if err != nil {
		panic("tutorial: " + err.Error())
	}
	phrase.Use(l)
}

func init() { phrase.Default = notebookLanguage }

// notebookLanguage is the language until a cell calls Language, so that a restart or a skipped cell does not lose it.
func notebookLanguage() phrase.Language {
	if !host.Present() {
		return phrase.English
	}
	return catalogue.OfNotebook(os.Getenv(cellwatch.NotebookVariable))
}

// translated returns the exercise in the reader's language. An instructor's stays as they wrote it.
func (a *assignment) translated() Exercise {
	e, l := a.Exercise, phrase.Current()
	if a.notebook == "" || l == phrase.English {
		return e
	}
	e.Hints, e.Traps, e.Choices = slices.Clone(e.Hints), slices.Clone(e.Traps), slices.Clone(e.Choices)
	e.Title, e.Explanation = l.Text(e.Title), l.Text(e.Explanation)
	e.Starter, e.Solution = catalogue.Code(e.Starter, l.Text), catalogue.Code(e.Solution, l.Text)
	for i, hint := range e.Hints {
		e.Hints[i] = l.Text(hint)
	}
	for i, trap := range e.Traps {
		e.Traps[i].Why = l.Text(trap.Why)
	}
	for i, choice := range e.Choices {
		e.Choices[i].Text, e.Choices[i].Why = l.Text(choice.Text), l.Text(choice.Why)
	}
	return e
}

func (a *assignment) title() string { return a.translated().Title }
