package notebook

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	syntax "github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/parameter"
)

// The cell tags of papermill.
const (
	tagParameters = "parameters"
	tagInjected   = "injected-parameters"
)

// inject puts a cell that assigns the parameters below the one that declares them,
// in place of any that an earlier run has saved.
func (n *Notebook) inject(arguments []string) error {
	source, names, err := parameter.Cell(arguments)
	if err != nil {
		return err
	}
	n.cells = slices.DeleteFunc(n.cells, func(c cell) bool { return c.hasTag(tagInjected) })
	after, declared := 0, []string(nil)
	for i, c := range n.cells {
		if c.runnable() && c.hasTag(tagParameters) {
			after, declared = i+1, append(declared, syntax.Declares(syntax.Clean(c.source()))...)
		}
	}
	if declared == nil {
		return fmt.Errorf("%s has no parameters; declare them in a cell, and give it the tag %q", n.Path, tagParameters)
	}
	for _, name := range names {
		if !slices.Contains(declared, name) {
			return fmt.Errorf("%s has no parameter %s; it has %s", n.Path, name, strings.Join(declared, ", "))
		}
	}
	var lines []any
	for _, line := range splitLines(source) {
		lines = append(lines, line)
	}
	injected := cell{"cell_type": "code", "metadata": object{"tags": []any{tagInjected}}, "source": lines}
	if n.cells[after-1]["id"] != nil { // formats before 4.5 allow none
		injected["id"] = rand.Text()
	}
	n.cells = slices.Insert(n.cells, after, injected)
	n.root["cells"] = n.cells
	return nil
}
