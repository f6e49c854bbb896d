// Package spreadsheet writes CSV in which other people's text stays text.
package spreadsheet

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/loopbook/loopbook/internal/progress"
)

// Write writes the records, so that no field is a formula.
func Write(w io.Writer, records [][]string) error {
	safe := make([][]string, len(records))
	for i, record := range records {
		for _, field := range record {
			safe[i] = append(safe[i], inert(field))
		}
	}
	return csv.NewWriter(w).WriteAll(safe)
}

// inert puts an apostrophe before text that would start a formula. That includes
// text after a semicolon, where the spreadsheets of many countries split a line.
func inert(field string) string {
	parts := strings.Split(progress.Printable(field), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
