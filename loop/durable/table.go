package durable

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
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
			cells[j] = abridge(cell)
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
	var page strings.Builder
	writeRow := func(tag string, cells []string) {
		span := ""
		if len(cells) == 1 {
			span = fmt.Sprintf(` colspan="%d"`, len(t.columns))
		}
		page.WriteString("<tr>")
		for _, cell := range cells {
			// The classes keep MathJax from setting "$5 and $6" as a formula.
			fmt.Fprintf(&page, `<%s%s class="tex2jax_ignore mathjax_ignore" style="text-align:left">%s</%[1]s>`, tag, span, html.EscapeString(cell))
		}
		page.WriteString("</tr>\n")
	}
	page.WriteString("<table>\n<thead>")
	writeRow("th", t.columns)
	page.WriteString("</thead>\n<tbody>\n")
	for _, cells := range t.lines() {
		writeRow("td", cells)
	}
	page.WriteString("</tbody>\n</table>")
	return map[string]any{"text/plain": t.text(), "text/html": page.String()}
}
