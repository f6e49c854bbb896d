package notebook

import (
	"fmt"
	"io"
	"slices"

	"github.com/loopbook/loopbook/kernel/eval"
)

// Export writes the notebook at path into dir as a Go module, and says on report
// what does not cross over. It runs no cell, and replaces no file.
func Export(path, dir string, report io.Writer) error {
	n, err := Read(path)
	if err != nil {
		return err
	}
	cells, inOrder := n.savedCells()
	if len(cells) == 0 {
		return fmt.Errorf("%s has no code to export", path)
	}
	module, notices, err := eval.Export(path, cells, report)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := module.Write(dir); err != nil {
		return err
	}
	if !inOrder {
		notices = append(notices, "The cells were last run in another order. The program runs each once, from top to bottom, and numbers them so.")
	}
	if module.Downloads {
		notices = append(notices, "Packages durable and tutorial need SQLite and a few other modules, which the first build downloads.")
	}
	for _, notice := range slices.Concat(n.unknownCells(), notices) {
		fmt.Fprintln(report, notice)
	}
	fmt.Fprintf(report, "Wrote a Go module in %s. Data files are not copied. Run it there with: go run %s\n", dir, module.Main)
	return nil
}

// savedCells returns those that Run All would run. inOrder says that their saved counts, if any, rise.
func (n *Notebook) savedCells() (cells []eval.SavedCell, inOrder bool) {
	var counts []int
	for _, c := range n.cells {
		if !c.runnable() {
			continue
		}
		saved := eval.SavedCell{Cell: eval.Cell{Number: len(cells) + 1, Source: c.source()}, MayFail: c.hasTag(tagMayFail)}
		outputs, _ := c["outputs"].([]any)
		for _, output := range outputs {
			if fields, _ := output.(object); fields["output_type"] == "error" {
				saved.Failure, _ = fields["ename"].(string)
			}
		}
		var count int
		if _, err := fmt.Sscan(fmt.Sprint(c["execution_count"]), &count); err == nil {
			counts = append(counts, count)
		}
		cells = append(cells, saved)
	}
	return cells, slices.IsSorted(counts)
}
