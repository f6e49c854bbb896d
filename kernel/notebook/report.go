package notebook

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"

	"github.com/loopbook/loopbook/internal/progress"
	"github.com/loopbook/loopbook/internal/spreadsheet"
)

// WriteJSON writes an object a line.
func WriteJSON(w io.Writer, rows []Row) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return nil
}

// WriteCSV writes a header and the rows, so that no field is a formula to a spreadsheet.
func WriteCSV(w io.Writer, rows []Row) error {
	records := [][]string{{"notebook", "exercise", "passed", "status", "message"}}
	for _, row := range rows {
		records = append(records, []string{
			row.Notebook, row.Exercise, strconv.FormatBool(row.Passed), string(row.Status), row.Message,
		})
	}
	return spreadsheet.Write(w, records)
}

// WriteTable writes the rows for a person. If an exercise is in several
// notebooks, a second table shows where the class is stuck.
func WriteTable(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NOTEBOOK\tEXERCISE\tRESULT\tMESSAGE")
	var ids []string
	byExercise, shared := map[string][]Row{}, false
	for _, row := range rows {
		message := row.Message
		if row.Status == Passed || row.Status == ToDo {
			message = row.Note
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", progress.Printable(row.Notebook), progress.Printable(row.Exercise), row.Status, progress.Printable(message))
		if row.Status == Unreadable {
			continue
		}
		if byExercise[row.Exercise] == nil {
			ids = append(ids, row.Exercise)
		} else {
			shared = true
		}
		byExercise[row.Exercise] = append(byExercise[row.Exercise], row)
	}
	if shared {
		fmt.Fprintln(table, "\nEXERCISE\tPASSED BY")
		for _, id := range ids {
			fmt.Fprintf(table, "%s\t%d of %d\n", progress.Printable(id), countPassed(byExercise[id]), len(byExercise[id]))
		}
	}
	return table.Flush()
}
