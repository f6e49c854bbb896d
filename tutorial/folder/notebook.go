package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Fill gives each cell of a notebook that is tagged "exercise" the starter from
// the folder that has the cell's id, and lists those IDs in the notebook's
// metadata. It returns the notebook, laid out as Jupyter would, and its exercises.
func Fill(notebook []byte, folders fs.FS) (filled []byte, exercises []Exercise, err error) {
	var root map[string]any
	decoder := json.NewDecoder(bytes.NewReader(notebook))
	decoder.UseNumber()
	if err := decoder.Decode(&root); err != nil {
		return nil, nil, err
	}
	cells, ok := root["cells"].([]any)
	if !ok {
		return nil, nil, errors.New(`it has no list of "cells"`)
	}
	ids := []string{}
	for _, item := range cells {
		cell, _ := item.(map[string]any)
		metadata, _ := cell["metadata"].(map[string]any)
		if tags, _ := metadata["tags"].([]any); !slices.Contains(tags, "exercise") {
			continue
		}
		id, _ := cell["id"].(string)
		e, err := Read(folders, id)
		if err != nil {
			return nil, nil, fmt.Errorf("the exercise in the cell with the id %q: %w", id, err)
		}
		cell["source"] = slices.Collect(strings.Lines(e.Starter.Cell))
		ids, exercises = append(ids, id), append(exercises, e)
	}
	member(member(root, "metadata"), "loopbook")["exercises"] = ids

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(root)
	return out.Bytes(), exercises, err
}

// member returns the object under key, which it adds if need be.
func member(object map[string]any, key string) map[string]any {
	inner, ok := object[key].(map[string]any)
	if !ok {
		inner = map[string]any{}
		object[key] = inner
	}
	return inner
}
