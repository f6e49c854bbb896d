package notebook

import (
	"encoding/json"
	"slices"

	syntax "github.com/loopbook/loopbook/kernel/cell"
)

// Exercises returns the IDs that the notebook lists, and those that its cells hand in or define.
func (n *Notebook) Exercises() []string {
	ids := n.listed()
	for _, c := range n.cells {
		ids = union(ids, c.handsIn(), c.defines())
	}
	return ids
}

func (n *Notebook) listed() []string {
	return union(stringsIn(lookup(n.root, "metadata", "loopbook", "exercises")))
}

func union(lists ...[]string) (all []string) {
	seen := map[string]bool{"": true}
	for _, id := range slices.Concat(lists...) {
		if !seen[id] {
			seen[id], all = true, append(all, id)
		}
	}
	return all
}

// handsIn returns the IDs in calls such as tutorial.Check("id", f).
func (c cell) handsIn() []string {
	if !c.isCode() || syntax.IsSealed(c.source()) {
		return nil
	}
	return syntax.IDs(syntax.HandIns(c.source()))
}

func (c cell) isDefinition() bool {
	return c.isCode() && (syntax.IsSealed(c.source()) || syntax.Defines(c.source()))
}

// defines returns the exercises that the cell is known to define.
func (c cell) defines() (ids []string) {
	if !c.isCode() {
		return nil
	}
	if syntax.IsSealed(c.source()) {
		sealed, _ := syntax.Unseal(c.source()) // a damaged one defines nothing
		return sealed.Exercises
	}
	for _, d := range syntax.Definitions(c.source()) {
		ids = append(ids, d.ID)
	}
	return ids
}

// count returns the cell's saved execution count, or 0.
func (c cell) count() int {
	number, _ := c["execution_count"].(json.Number)
	count, _ := number.Int64()
	return int(count)
}

// savedVerdicts returns what the cell's saved outputs say.
func (c cell) savedVerdicts() (verdicts []Verdict) {
	outputs, _ := c["outputs"].([]any)
	for _, output := range outputs {
		output, _ := output.(object)
		data, _ := output["data"].(object)
		if v, ok := verdictIn(data); ok {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// A Code is a cell that Run All runs.
type Code struct {
	Position int // among all the cells, from 1
	Source   string
	MayFail  bool
}

// Code returns the cells that Run All runs.
func (n *Notebook) Code() (code []Code) {
	for i, c := range n.cells {
		if c.runnable() {
			code = append(code, Code{Position: i + 1, Source: c.source(), MayFail: c.hasTag(tagMayFail)})
		}
	}
	return code
}
