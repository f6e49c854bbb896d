package eval

import (
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/kernel/rt"
)

// explainLeftovers returns the lines that end the report of a deadlock, if it is
// on something that an earlier run left busy.
func (s *Session) explainLeftovers(leftovers []rt.Leftover) (lines []string) {
	const most = 3
	var notes []string
	for _, left := range leftovers {
		if note := s.explainLeftover(left); len(notes) < most && !slices.Contains(notes, note) {
			notes, lines = append(notes, note), append(lines, "", note)
		}
	}
	return lines
}

func (s *Session) explainLeftover(left rt.Leftover) string {
	what, state := "a lock", "%s took and has not released"
	if left.IsGroup {
		what, state = "a WaitGroup", "still counts an Add from %s"
	}
	remedy := "the cell that makes it"
	for name, d := range s.declared {
		if v := d.variable; v != nil && v.storage.Variable != nil && v.storage.Contains(left.Address) {
			remedy = fmt.Sprintf("%s, which declares %s,", d.origin.name, name)
		}
	}
	return fmt.Sprintf("This cell waits for %s that %s. To start afresh, run %s again.", what, fmt.Sprintf(state, left.Cell), remedy)
}
