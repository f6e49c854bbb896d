package notebook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	syntax "github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// HandOut turns an instructor's notebook into the learners' copy, and returns its file.
//
// Outputs go, since they would make a cell look as if it had run, and give answers
// away. Each exercise's cell gets its starter. What defines an exercise, in a cell
// or among folders, is sealed. The warnings tell of answers that may still show.
func (n *Notebook) HandOut(folders fs.FS) (file []byte, warnings []string, err error) {
	h := handout{folders: folders, defined: map[string]syntax.Definition{}, started: map[string]bool{}}
	for _, c := range n.cells {
		if !c.isCode() {
			continue
		}
		for _, d := range syntax.Definitions(c.source()) {
			h.defined[d.ID] = d
		}
	}
	for i, c := range n.cells {
		if !c.isCode() {
			h.cells = append(h.cells, c)
			continue
		}
		warning, err := h.add(c)
		if err != nil {
			return nil, nil, fmt.Errorf("%s, cell %d: %w", n.Path, i+1, err)
		} else if warning != "" {
			warnings = append(warnings, fmt.Sprintf("%s, cell %d: %s", n.Path, i+1, warning))
		}
		c.clearOutputs()
	}
	for _, i := range h.hidden {
		h.finish(i)
	}
	n.cells, n.root["cells"] = h.cells, append([]cell{}, h.cells...)
	delete(member(n.root, "metadata"), "widgets") // saved outputs too
	var ids []string
	for _, c := range n.cells {
		if c.runnable() {
			ids = union(ids, c.handsIn())
		}
	}
	if ids != nil {
		member(member(n.root, "metadata"), "loopbook")["exercises"] = ids
	}
	file, err = n.encode()
	return file, warnings, err
}

// A handout gathers the cells of a learners' copy.
type handout struct {
	folders fs.FS
	defined map[string]syntax.Definition // the exercises that cells define
	started map[string]bool              // those whose cell has been seen
	cells   []cell
	hidden  []int // the places in cells of those that were sealed from a cell
}

// add appends a code cell, after the sealed cells that it needs.
func (h *handout) add(c cell) (warning string, err error) {
	if source := c.source(); !syntax.IsSealed(source) && syntax.Defines(source) {
		definitions, rest, ok := syntax.SplitDefinitions(source)
		if !ok {
			return "", errors.New("the exercise is defined and handed in by one function or statement, so its check cannot be hidden; give tutorial.Define a cell of its own")
		}
		h.hidden = append(h.hidden, len(h.cells))
		h.seal(c, syntax.Sealed{Source: definitions, Exercises: c.defines()}.Cell())
		if rest == "" {
			return "", nil
		}
		c.setSource(rest)
	}
	ids, replaced := c.handsIn(), false
	if id, _ := c["id"].(string); c.hasTag("exercise") && id != "" && folder.Exists(h.folders, id) {
		ids = union([]string{id}, ids)
	}
	for _, id := range ids {
		if h.started[id] {
			continue
		}
		h.started[id] = true
		starter := h.defined[id].Starter
		if folder.Exists(h.folders, id) {
			e, err := folder.Read(h.folders, id)
			if err != nil {
				return "", fmt.Errorf("%s/%w", folder.Parent, err)
			}
			if len(ids) > 1 {
				return "", fmt.Errorf("it hands in %s; give each exercise a cell of its own", strings.Join(ids, " and "))
			}
			if starter = e.Starter.Cell; !slices.Contains(syntax.IDs(syntax.HandIns(starter)), id) {
				return "", fmt.Errorf("%s/%s must end in tutorial.Check, Predict or Answer, with the folder's name %q", folder.Parent, e.Starter.File, id)
			}
			h.seal(c, eval.Seal(e))
		}
		if len(ids) == 1 && slices.Contains(syntax.IDs(syntax.HandIns(starter)), id) {
			c.setSource(starter)
			replaced = true
		}
	}
	h.cells = append(h.cells, c)
	if replaced {
		return "", nil
	}
	return h.leakIn(c), nil
}

// leakIn tells of an answer in a cell that is handed out as it is.
func (h *handout) leakIn(c cell) (warning string) {
	for _, v := range c.savedVerdicts() {
		if v.Status == Passed {
			return fmt.Sprintf("it is saved with an answer that passes %s, which the learners will see", v.Exercise)
		}
	}
	for _, id := range c.handsIn() {
		if folder.Exists(h.folders, id) {
			return fmt.Sprintf("it is a second cell for %s, and the learners get it as it is", id)
		}
	}
	for _, call := range syntax.TutorialCalls(c.source(), "Predict", "Answer") {
		_, defined := h.defined[call.ID]
		if answer := c.source()[call.Last.Start:call.Last.End]; defined && len(answer) > len(`""`) {
			return fmt.Sprintf("it has %s filled in for %s, which the learners will see", answer, call.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(h.defined)) {
		if holdsAnswer(c.source(), h.defined[id].Solution) {
			return fmt.Sprintf("it holds the Solution of %s, which the learners will see", id)
		}
	}
	for _, id := range syntax.IDs(syntax.TutorialCalls(c.source(), "Solution")) {
		if _, defined := h.defined[id]; defined || folder.Exists(h.folders, id) {
			return fmt.Sprintf("it shows the solution of %s to a learner who runs all cells", id)
		}
	}
	return ""
}

// holdsAnswer reports whether source has all that a solution declares.
func holdsAnswer(source, solution string) bool {
	declarations := slices.DeleteFunc(syntax.Pieces(solution), func(p syntax.Piece) bool { return p.Declares == nil })
	return len(declarations) > 0 && !slices.ContainsFunc(declarations, func(p syntax.Piece) bool {
		return !strings.Contains(words(source), words(p.Text))
	})
}

// finish adds to the sealed cell at i what only the whole copy tells. If it can, it keeps the
// cell's names apart: a learner who cannot see them would replace them unawares.
func (h *handout) finish(i int) {
	sealed, _ := syntax.Unseal(h.cells[i].source()) // it was just sealed
	var code, prose []string
	for j, c := range h.cells {
		switch {
		case j == i:
		case !c.isCode():
			prose = append(prose, c.source())
		case !syntax.IsSealed(c.source()):
			code = append(code, c.source())
		default:
			if source, shared := c.definingPart(); shared {
				code = append(code, source)
			}
		}
	}
	if sealed.Exercises != nil && syntax.StandsApart(sealed.Source, code, prose) {
		sealed.File = sealed.Exercises[0] + "/definition"
	}
	sealed.Starters = map[string]string{}
	for _, id := range sealed.Exercises {
		if h.defined[id].Starter == "" {
			sealed.Starters[id] = h.starterOf(id)
		}
	}
	h.cells[i].setSource(sealed.Cell())
}

// starterOf returns the first cell that hands in id, after those that declare its answer.
func (h *handout) starterOf(id string) string {
	i := slices.IndexFunc(h.cells, func(c cell) bool { return slices.Contains(c.handsIn(), id) })
	if i < 0 {
		return ""
	}
	var answers []string
	for _, call := range syntax.TutorialCalls(h.cells[i].source(), "Check") {
		if call.ID == id {
			answers = append(answers, call.Names...)
		}
	}
	var parts []string
	for j, c := range slices.Backward(h.cells[:i+1]) {
		if !c.isCode() || syntax.IsSealed(c.source()) {
			continue
		}
		declared, missing := syntax.Declares(c.source()), len(answers)
		answers = slices.DeleteFunc(answers, func(name string) bool { return slices.Contains(declared, name) })
		if j == i || len(answers) < missing {
			parts = slices.Insert(parts, 0, strings.TrimSpace(c.source()))
		}
	}
	return strings.Join(parts, "\n\n")
}

// seal appends a sealed cell for c, which JupyterLab folds, and lets nobody edit or delete.
func (h *handout) seal(c cell, source string) {
	metadata := object{"editable": false, "deletable": false, "jupyter": object{"source_hidden": true}}
	sealed := cell{"cell_type": "code", "metadata": metadata}
	if _, hasID := c["id"]; hasID { // older formats forbid one
		sealed["id"] = fmt.Sprintf("sealed-%.6x", sha256.Sum256(fmt.Append(nil, len(h.cells), source)))
	}
	sealed.setSource(source)
	sealed.clearOutputs()
	h.cells = append(h.cells, sealed)
}
