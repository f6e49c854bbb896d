package tutorial

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
)

// sameValue is reflect.DeepEqual, except that an error may wrap the wanted one
// and that nil and empty lists are alike.
func sameValue(got, want any) bool {
	if wantErr, ok := want.(error); ok {
		gotErr, _ := got.(error)
		return errors.Is(gotErr, wantErr)
	}
	gotItems, gotList := listItems(got)
	wantItems, wantList := listItems(want)
	if gotList && wantList {
		return firstDifferentItem(gotItems, wantItems) < 0
	}
	return reflect.DeepEqual(got, want)
}

func listItems(v any) (items []any, isList bool) {
	list := reflect.ValueOf(v)
	if list.Kind() != reflect.Slice {
		return nil, false
	}
	for i := range list.Len() {
		items = append(items, list.Index(i).Interface())
	}
	return items, true
}

// firstDifferentItem returns -1 if there is none.
func firstDifferentItem(got, want []any) int {
	for i := range max(len(got), len(want)) {
		if i == len(got) || i == len(want) || !sameValue(got[i], want[i]) {
			return i
		}
	}
	return -1
}

// contrast adds two unequal values side by side. Lists take a row an item, with
// the first difference marked.
func (c *card) contrast(gotTitle string, got any, wantTitle string, want any) {
	gotItems, gotList := listItems(got)
	wantItems, wantList := listItems(want)
	if !gotList || !wantList {
		cells := []string{quoted(got), quoted(want)}
		if cells[0] == cells[1] {
			cells = []string{quoted(fmt.Sprintf("%T(%#[1]v)", got)), quoted(fmt.Sprintf("%T(%#[1]v)", want))}
		}
		c.table([]string{gotTitle, wantTitle}, []tableRow{{cells: cells}})
		return
	}

	const context = 5 // rows on each side of the difference
	at := firstDifferentItem(gotItems, wantItems)
	total := max(len(gotItems), len(wantItems))
	from, to := max(0, at-context), min(total, at+context+1)
	var rows []tableRow
	if from > 0 {
		rows = append(rows, tableRow{cells: []string{"…", "", "", ""}})
	}
	for i := from; i < to; i++ {
		row := tableRow{cells: []string{strconv.Itoa(i + 1), itemCell(gotItems, i), itemCell(wantItems, i), ""}, marked: i == at}
		if row.marked {
			row.cells[3] = "← first difference"
		}
		rows = append(rows, row)
	}
	if to < total {
		rows = append(rows, tableRow{cells: []string{"…", "", "", ""}})
	}
	c.table([]string{"", gotTitle, wantTitle, ""}, rows)
}

func itemCell(items []any, i int) string {
	if i >= len(items) {
		return "(nothing)"
	}
	return quoted(items[i])
}
