package durable

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// maxRows bounds what is shown of a table. Its slice still holds every row.
const maxRows = 60

// A table is a listing as people read it.
type table struct {
	columns []string
	count   int
	row     func(l phrase.Language, i int) []string
	empty   string
}

// lines returns the header, and the rows to show. A row of one cell stands for those left out.
func (t table) lines(l phrase.Language) [][]string {
	lines := [][]string{nil}
	for _, column := range t.columns {
		lines[0] = append(lines[0], l.Text(column))
	}
	for i := 0; i < t.count; i++ {
		if i == maxRows/2 && t.count > maxRows {
			lines = append(lines, []string{l.Say("… %d more rows", t.count-maxRows)})
			i += t.count - maxRows
		}
		cells := t.row(l, i)
		for j, cell := range cells {
			if strings.ContainsFunc(cell, unicode.IsControl) {
				cell = strconv.Quote(cell)
			}
			cells[j] = stored.Abridge(cell)
		}
		lines = append(lines, cells)
	}
	return lines
}

// text is English where a program prints it, and in the reader's language where a notebook displays it.
func (t table) text(l phrase.Language) string {
	if t.count == 0 {
		return l.Text(t.empty)
	}
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, cells := range t.lines(l) {
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // into memory
	lines := strings.Split(strings.TrimSuffix(aligned.String(), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}

func (t table) bundle() map[string]any {
	l := phrase.Current()
	if t.count == 0 {
		return map[string]any{"text/plain": t.text(l)}
	}
	var rows []markup.Row
	for _, cells := range t.lines(l) {
		for i, cell := range cells {
			cells[i] = markup.Text(cell)
		}
		rows = append(rows, markup.Row{Cells: cells, Header: rows == nil})
	}
	return map[string]any{"text/plain": t.text(l), "text/html": markup.Table(rows)}
}
