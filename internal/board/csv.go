package board

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/spreadsheet"
)

// byteOrderMark tells Excel that a file is UTF-8.
const byteOrderMark = "\ufeff"

// WriteCSV writes the room that the state file at path holds, even while a board uses it.
func WriteCSV(w io.Writer, path string) error {
	r, err := readRoom(path)
	if err != nil {
		return err
	}
	return spreadsheet.Write(w, r.records())
}

// records has a row for each learner and exercise.
func (r *room) records() [][]string {
	records := [][]string{{"learner", "notebook", "exercise", "status", "tries", "minutes_stuck", "hints", "solution_seen", "first_guess", "cause"}}
	labels, exercises := r.labels(), r.exercises()
	for _, l := range r.byName(labels) {
		for _, e := range exercises {
			m := cmp.Or(l.Marks[e.Key()], new(mark))
			var cause string
			if m.Struggling && m.Last.Guess == "" {
				cause = causeText(m.Last.Cause)
			}
			records = append(records, []string{
				labels[l], e.Notebook, e.ID, cmp.Or(m.Status, report.ToDo), strconv.Itoa(m.Tries), strconv.Itoa(int(m.Stuck.Minutes())),
				strconv.Itoa(m.Hints), strconv.FormatBool(m.Solution), strings.ReplaceAll(m.First.Guess, "\n", ", "), cause,
			})
		}
	}
	return records
}
