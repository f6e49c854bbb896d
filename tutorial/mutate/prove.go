package mutate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/tutorial/folder"
)

// A Result is what became of a cell.
type Result int

// A cell that does not compile is no mutant. Any other either passes or fails.
const (
	Invalid Result = iota
	Failed
	Passed
)

// Advice is what [Prove] says to do about a mutant that passes.
const Advice = "mend the check, or list it under [[equivalents]]"

// A Tally counts the mutants that compiled.
type Tally struct{ Failed, Equivalent int }

func of(p folder.Program) ([]Mutant, error) {
	if folder.IsPython(p.File) {
		return OfPython(p.Source), nil
	}
	return Of(p.Source)
}

// Prove has judge run every mutant of every solution of e. The error has a line
// for each solution that does not pass, each mutant that passes without being
// listed as equivalent, and each listed one that does not pass.
func Prove(e folder.Exercise, judge func(cell string) Result) (tally Tally, err error) {
	var faults []error
	var listed []string
	for _, equivalent := range e.Equivalents {
		if equivalent.Why == "" {
			faults = append(faults, fmt.Errorf("%s/exercise.toml gives no why for the equivalents %q", e.ID, equivalent.Mutants))
		}
		listed = append(listed, equivalent.Mutants...)
	}
	survived := map[string]bool{}
	for _, solution := range e.Solutions {
		if judge(solution.Cell) != Passed {
			faults = append(faults, fmt.Errorf("%s does not pass", solution.File))
			continue
		}
		mutants, err := of(solution)
		if err != nil {
			return tally, fmt.Errorf("%s: %w", solution.File, err)
		}
		for _, mutant := range mutants {
			cell, err := folder.CellOf(solution.File, mutant.Source)
			if err != nil {
				continue
			}
			switch judge(cell) {
			case Failed:
				tally.Failed++
			case Passed:
				survived[mutant.Name] = true
				if slices.Contains(listed, mutant.Name) {
					tally.Equivalent++
					continue
				}
				faults = append(faults, fmt.Errorf("%s:%d: this mutant passes; %s: %q",
					solution.File, mutant.Line, Advice, mutant.Name))
			}
		}
	}
	for _, name := range listed {
		if !survived[name] {
			faults = append(faults, fmt.Errorf("%s/exercise.toml lists the equivalent %q, but no such mutant passes", e.ID, name))
		}
	}
	return tally, errors.Join(faults...)
}
