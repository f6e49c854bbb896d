// Package cellwatch lets package tutorial hear of the cells that a kernel runs,
// even those that do not compile, without giving cells a way to call it.
package cellwatch

import (
	"encoding/json"
	"os"
	"sync/atomic"
)

// Begin is called before a cell runs, and what it returns is called afterwards.
// Package tutorial sets it when the program starts.
var Begin = func(source string) (end func(failed bool)) { return func(bool) {} }

// NotebookVariable is the environment variable in which Jupyter's server gives a
// kernel the path of its notebook.
const NotebookVariable = "JPY_SESSION_NAME"

// Metadata is what Loopbook keeps in a notebook's.
type Metadata struct {
	Exercises []string
	Language  string // the tag of its edition, unless that is English
}

// ReadMetadata returns nothing for a notebook that cannot be read.
func ReadMetadata(path string) Metadata {
	var notebook struct{ Metadata struct{ Loopbook Metadata } }
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &notebook) != nil {
		return Metadata{}
	}
	return notebook.Metadata.Loopbook
}

// Sealed is set while a sealed cell runs. The exercises that it defines are the instructor's.
var Sealed atomic.Pointer[Handout]

// A Handout is what a sealed cell knows of the learners' copy.
type Handout struct {
	Starters map[string]string // by exercise
}

// UnknownMIME is the type under which a cell displays an ID that it used, and that no exercise has.
const UnknownMIME = "application/vnd.loopbook.unknown+json"

var source atomic.Value

// Source returns the text of the cell that runs, or what it holds if it is sealed.
func Source() string {
	text, _ := source.Load().(string)
	return text
}

// SetSource sets what Source returns, and returns what that was.
func SetSource(text string) (before string) {
	before, _ = source.Swap(text).(string)
	return before
}
