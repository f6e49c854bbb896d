package durable

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// maxRows bounds what is shown of a table. Its slice still holds every row.
const maxRows = 60

// A table is a listing as people read it.
type table struct {
	columns []string
	count   int
	row     func(i int) []string
	empty   string
}

// lines returns the rows to show. A row of one cell stands for those left out.
func (t table) lines() [][]string {
	var lines [][]string
	for i := 0; i < t.count; i++ {
		if i == maxRows/2 && t.count > maxRows {
			lines = append(lines, []string{fmt.Sprintf("… %d more rows", t.count-maxRows)})
			i += t.count - maxRows
		}
		cells := t.row(i)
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

func (t table) text() string {
	if t.count == 0 {
		return t.empty
	}
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, cells := range append([][]string{t.columns}, t.lines()...) {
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
	if t.count == 0 {
		return map[string]any{"text/plain": t.empty}
	}
	rows := []markup.Row{{Cells: t.columns, Header: true}}
	for _, cells := range t.lines() {
		for i, cell := range cells {
			cells[i] = markup.Text(cell)
		}
		rows = append(rows, markup.Row{Cells: cells})
	}
	return map[string]any{"text/plain": t.text(), "text/html": markup.Table(rows)}
}
