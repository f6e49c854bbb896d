// Package notebook reads, runs, grades and writes .ipynb files, with no Jupyter.
package notebook

import (
	"slices"
	"strings"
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

func (c cell) source() string {
	text, _ := joinLines(c["source"])
	return text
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

// joinLines reads text that is stored whole or as an array of lines.
func joinLines(value any) (text string, ok bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case []any:
		lines := stringsIn(value)
		return strings.Join(lines, ""), len(lines) == len(value)
	}
	return "", false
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
