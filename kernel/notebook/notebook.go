// Package notebook reads, runs, grades and writes .ipynb files, with no Jupyter.
package notebook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/worker"
)

// An object is a JSON object. A notebook stays in this form, so that whatever
// other tools stored in it is written back.
type object = map[string]any

// A Notebook is the content of an .ipynb file of format 4.
type Notebook struct {
	Path string

	root  object
	cells []cell
	saved []byte // the file as last read or written
}

// A cell is one entry of the notebook's "cells".
type cell object

// The cell tags that Jupyter's own runners honour.
const (
	tagMayFail = "raises-exception"
	tagSkip    = "skip-execution"
)

func (c cell) isCode() bool { return c["cell_type"] == "code" }

func (c cell) hasKnownType() bool {
	return c.isCode() || c["cell_type"] == "markdown" || c["cell_type"] == "raw"
}

func (c cell) clearOutputs() { c["execution_count"], c["outputs"] = nil, []any{} }

// unknownCells has a notice for each cell of a type from a later format, which might hold code.
func (n *Notebook) unknownCells() (notices []string) {
	for i, c := range n.cells {
		if !c.hasKnownType() {
			notices = append(notices, fmt.Sprintf("%s: cell %d is not run: its type, %.40q, is from a later notebook format.", n.Path, i+1, c["cell_type"]))
		}
	}
	return notices
}

func (c cell) source() string {
	text, _ := worker.JoinLines(c["source"])
	return text
}

func (c cell) setSource(text string) {
	lines := []any{}
	for _, line := range splitLines(text) {
		lines = append(lines, line)
	}
	c["source"] = lines
}

func (c cell) hasTag(tag string) bool {
	return slices.Contains(stringsIn(lookup(c, "metadata", "tags")), tag)
}

// lookup follows keys down nested objects. It returns nil where they end early.
func lookup(in object, keys ...string) any {
	var value any = in
	for _, key := range keys {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

// member returns the object under key, which it adds if need be.
func member(in object, key string) object {
	inner, ok := in[key].(object)
	if !ok {
		inner = object{}
		in[key] = inner
	}
	return inner
}

// stringsIn returns the strings of a JSON array.
func stringsIn(value any) []string {
	items, _ := value.([]any)
	var texts []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// splitLines cuts text where Python's str.splitlines does, as Jupyter stores it.
func splitLines(text string) []string {
	lines := []string{}
	start := 0
	for i, r := range text {
		if !strings.ContainsRune("\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", r) || strings.HasPrefix(text[i:], "\r\n") {
			continue
		}
		end := i + len(string(r))
		lines = append(lines, text[start:end])
		start = end
	}
	if start < len(text) {
		lines = append(lines, text[start:])
	}
	return lines
}
