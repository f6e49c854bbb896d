package tutorial

import (
	"strconv"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// contrast adds two unequal values side by side. Lists take a row an item, with
// the first difference marked.
func (c *card) contrast(gotTitle, wantTitle string, d *trial.Difference) {
	gotTitle, wantTitle = phrase.Text(gotTitle), phrase.Text(wantTitle)
	if !d.Lists {
		c.table([]string{gotTitle, wantTitle}, []tableRow{{cells: []string{quoted(d.Got[0]), quoted(d.Want[0])}}})
		return
	}

	const context = 5 // rows on each side of the difference
	total := max(len(d.Got), len(d.Want))
	from, to := max(0, d.At-context), min(total, d.At+context+1)
	var rows []tableRow
	if from > 0 {
		rows = append(rows, tableRow{cells: []string{"…", "", "", ""}})
	}
	for i := from; i < to; i++ {
		row := tableRow{cells: []string{strconv.Itoa(i + 1), itemCell(d.Got, i), itemCell(d.Want, i), ""}, marked: i == d.At}
		if row.marked {
			row.cells[3] = phrase.Text("← first difference")
		}
		rows = append(rows, row)
	}
	if to < total {
		rows = append(rows, tableRow{cells: []string{"…", "", "", ""}})
	}
	c.table([]string{"", gotTitle, wantTitle, ""}, rows)
}

func itemCell(items []string, i int) string {
	if i >= len(items) {
		return phrase.Text("(nothing)")
	}
	return quoted(items[i])
}
